import { type Argument, type Command, type CommandInput, DiagnosticError, nearestName } from "@cuecard/core";

/** A command's input with the types that its arguments declare, whether it came from a command line or a tool call. */
export function checkedInput(command: Pick<Command, "path" | "arguments">, input: CommandInput): CommandInput {
  const declared = command.arguments ?? [];
  const refuse = (message: string, fix = `See: cuecard ${command.path.join(" ")} --help`): never => {
    throw new DiagnosticError({ code: "usage", message, fix });
  };
  const names = declared.map(({ name }) => name);
  const unknown = Object.keys(input).find((key) => input[key] !== undefined && !names.includes(key));
  if (unknown) refuse(`There is no argument named ${unknown}.`, `The arguments are: ${names.join(", ") || "none"}.`);

  const checked: CommandInput = {};
  for (const argument of declared) {
    const given = [input[argument.name] ?? []].flat();
    if (given.length === 0 && argument.required) refuse(`The argument ${argument.name} is missing.`);
    if (given.length > 1 && !argument.many) refuse(`The argument ${argument.name} takes one value.`);
    const values = given.map((value) => checkedValue(argument, value, refuse));
    if (argument.many) checked[argument.name] = values.map(String);
    else if (values.length > 0) checked[argument.name] = values[0];
  }
  return checked;
}

function checkedValue(
  { name, type = "string", choices }: Argument,
  value: unknown,
  refuse: (message: string, fix?: string) => never,
): string | number | boolean {
  const text = typeof value === "object" ? refuse(`The argument ${name} takes a ${type}.`) : String(value);
  if (type === "boolean") return text === "true" || (text !== "false" && refuse(`${name} is true or false.`));
  if (type === "number") {
    // Ids are shown as `#1`, and get copied so.
    const digits = /^#?([1-9]\d{0,14})$/.exec(text)?.[1];
    return digits ? Number(digits) : refuse(`${name} is a whole number from 1 up, not ${text}.`);
  }
  if (!choices || choices.includes(text)) return text;
  const nearest = nearestName(text, choices);
  return refuse(`${name} is one of ${choices.join(", ")}, not ${text}.`, nearest && `Did you mean ${nearest}?`);
}

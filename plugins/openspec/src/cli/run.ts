import { type CommandResult, type Diagnostic, diagnosticOf, type FullCommandContext, nearestName } from "@cuecard/core";
import { COMMAND, fail } from "../messages.ts";
import { parseArguments } from "./arguments.ts";
import type { Call } from "./call.ts";
import { SUBCOMMANDS, type Subcommand } from "./subcommands.ts";

type Context = Pick<FullCommandContext<unknown>, "cwd" | "env" | "json" | "confirm">;

const CANCELLED_EXIT_CODE = 130;

/** The codes of cuecard's file helpers, which a program written against OpenSpec does not know. */
const FOREIGN_CODES = ["file_unreadable", "file_too_large", "state_busy"];

const ONLY_IN_OPENSPEC = "init update view config schema workset change spec completion feedback".split(" ");

/** Runs the words after `cuecard openspec`. Every failure comes back as a result. */
export async function runOpenspec(argv: string[], context: Context): Promise<CommandResult> {
  const start = argv.findIndex((word) => word !== "--json" && word !== "--no-color");
  const words = start < 0 ? [] : argv.slice(start);
  if (words[0] === "store" && words[1] === "ls") words[1] = "list";
  const subcommand = SUBCOMMANDS.find(({ name }) => name.split(" ").every((word, index) => word === words[index]));
  if (!subcommand) return answerUnknown(words, context.json || argv.includes("--json"));
  const args = [...argv.slice(0, start), ...words.slice(subcommand.name.split(" ").length)];
  return runSubcommand(subcommand, args, context);
}

async function runSubcommand(subcommand: Subcommand, args: string[], context: Context): Promise<CommandResult> {
  const { operand, flags, mistake } = parseArguments(subcommand, args);
  if (flags.has("help")) return { text: (await import("./help.ts")).renderHelp(subcommand) };
  const json = context.json || flags.has("json");
  const ask = json ? undefined : context.confirm?.bind(context);
  let isCancelled = false;
  const cancel = (error: unknown): never => {
    isCancelled = true;
    throw error;
  };
  const call: Call = {
    cwd: context.cwd,
    env: context.env,
    json,
    operand,
    has: (flag) => flags.has(flag),
    value: (flag) => flags.get(flag),
    confirm: ask && ((question) => ask(question).catch(cancel)),
    notes: [],
  };
  try {
    if (mistake) fail("openspec_usage", mistake, `See ${COMMAND} ${subcommand.name} --help.`);
    const { document, lines, findings = [], failed } = await (await subcommand.load())(call);
    const exitCode = failed ? 1 : 0;
    if (json) return { document, status: call.notes, exitCode };
    return { text: lines?.().join("\n") ?? "", status: [...storeBanner(call), ...call.notes, ...findings], exitCode };
  } catch (error) {
    const failure = { ...diagnosticOf(error, subcommand.lastResort) };
    if (FOREIGN_CODES.includes(failure.code))
      Object.assign(failure, { code: subcommand.lastResort, target: undefined });
    if (json) return { document: { ...subcommand.empty?.(call), status: [failure] }, status: call.notes, exitCode: 1 };
    return { status: [...call.notes, failure], exitCode: isCancelled ? CANCELLED_EXIT_CODE : 1 };
  }
}

function storeBanner({ root }: Call): Diagnostic[] {
  if (!root?.store_id) return [];
  return [{ severity: "info", code: "store_selected", message: `Using the store ${root.store_id} at ${root.path}.` }];
}

async function answerUnknown(words: string[], json: boolean): Promise<CommandResult> {
  const group = SUBCOMMANDS.filter(({ name }) => name.startsWith(`${words[0]} `));
  const choices = group.length > 0 ? group : SUBCOMMANDS;
  const wantsHelp = words.length === 0 ? !json : words.some((word) => ["--help", "-h", "help"].includes(word));
  if (wantsHelp) return { text: (await import("./help.ts")).renderOverview(choices) };
  const typed = words
    .slice(0, group.length > 0 ? 2 : 1)
    .filter((word, index) => index === 0 || !word.startsWith("-"))
    .join(" ");
  const names = choices.map(({ name }) => name);
  const nearest = typed && nearestName(typed, names);
  const known = `Use one of: ${names.join(", ")}.`;
  const guess = nearest ? `Did you mean ${nearest}?` : known;
  const failure: Diagnostic = {
    severity: "error",
    code: words[0] === "store" ? "unknown_store_subcommand" : "openspec_usage",
    message: `"${`${COMMAND} ${typed}`.trim()}" is not a command.`,
    fix: ONLY_IN_OPENSPEC.includes(typed) ? `Only OpenSpec itself has it. ${known}` : guess,
  };
  return { ...(json ? { document: { status: [failure] } } : { status: [failure] }), exitCode: 1 };
}

import { isWhollyUnknown } from "../analysis/unknowns.ts";
import type { Call } from "../programs/call.ts";
import { Options } from "../programs/options.ts";
import type { Handler } from "../programs/usage.ts";

// A slash opens a regular expression only where a value may begin.
const TOKEN =
  /"(?:\\.|[^"\\\n]){0,2000}"|(?<=(?:^|[~(,!{};&|\n])\s{0,8})\/(?:\\.|[^/\\\n]){1,500}\/|#.*|\w+|>>|>=|\|\||==|[^ \t]/g;

export const awk: Handler = (call, args) => {
  const options = new Options(args, {
    valued: "-F --field-separator -v --assign -f --file -e --source -i --include -l",
    stopsAtOperand: true,
  });
  const operands = [...options.operands];
  const sources = options.has("-f --file -e --source") ? options.values("-e --source") : operands.splice(0, 1);
  for (const file of options.values("-f --file")) {
    call.read(file);
    sources.push(call.analysis.unknowns.reveal(call.textOf([file])));
  }
  const isAssignment = (word: string): boolean => /^\w+=/.test(word);
  const paths = operands.filter((word) => !isAssignment(word));
  const assignments = [...options.values("-v --assign"), ...operands.filter(isAssignment)];
  const variables = new Map(
    assignments.map((word) => [word.split("=", 1)[0] ?? "", word.slice(word.indexOf("=") + 1)]),
  );
  if (paths[0]) variables.set("FILENAME", paths[0]);

  const isInPlace = options.values("-i --include").some((name) => name.startsWith("inplace"));
  for (const path of paths) {
    call.read(path);
    if (isInPlace) call.write(path);
  }
  if (sources.some(isWhollyUnknown)) call.raise("unknown");
  followProgram(call, sources.join("\n").match(TOKEN) ?? [], variables);
};

/** Finds output redirections, pipes and `system`. */
function followProgram(call: Call, tokens: string[], variables: Map<string, string>): void {
  const { unknowns, budget } = call.analysis;
  const textOf = (token: string): string => {
    if (token.startsWith('"')) return token.slice(1, -1).replace(/\\(["\\])/g, "$1");
    return variables.get(token) ?? unknowns.add(token, () => call.analysis.unknowns.reveal(call.input()));
  };
  // Values side by side are joined.
  const expressionAt = (start: number): string => {
    let end = start;
    while (end < tokens.length && !";}\n,".includes(tokens[end] ?? "")) end++;
    budget.spend((end - start) * 50);
    return tokens
      .slice(start, end)
      .filter((token) => !"()$".includes(token))
      .map(textOf)
      .join("");
  };

  let printDepth: number | undefined;
  for (const [at, token] of tokens.entries()) {
    if (token === "print" || token === "printf") printDepth = 0;
    else if (";}\n".includes(token)) printDepth = undefined;
    else if (printDepth !== undefined && "()[]".includes(token)) printDepth += "([".includes(token) ? 1 : -1;
    else if (token === "=" && tokens[at + 1]?.startsWith('"'))
      variables.set(tokens[at - 1] ?? "", expressionAt(at + 1));
    else if (printDepth === 0 && (token === ">" || token === ">>")) call.write(expressionAt(at + 1));
    else if (token === "system") call.runShell(expressionAt(at + 1));
    else if (token === "|" && tokens[at + 1] === "getline") call.runShell(textOf(tokens[at - 1] ?? ""));
    else if (token === "|") {
      const command = expressionAt(at + 1);
      if (/\b(ba|z)?sh\b|xargs/.test(command)) call.mention(tokens.join(" "));
      call.runShell(command);
    }
  }
}

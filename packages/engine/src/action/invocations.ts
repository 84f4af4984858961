import type { Program } from "@cuecard/core";

const CLI_NAME = /(^|[\\/])cuecard(\.cjs|\.cmd|@[^\\/]+)?$/i;
const RUNNER = /(^|[\\/])(node|nodejs|bun)(\.exe)?$/;

/** Node also finds a script whose `.js` is left off. */
const scriptName = (path: string): string => path.replace(/^.*[\\/]|\.js$/g, "").toLowerCase();

/**
 * The words of each cuecard command among `programs`, without the options that every command takes.
 * `runtimePaths` run them too: a file made by `cuecard build` may have any name.
 */
export function invocationsOf(programs: Program[], runtimePaths: string[]): string[][] {
  return programs.flatMap(({ argv }) => {
    const at = RUNNER.test(argv[0] ?? "") ? argv.findIndex((word, index) => index > 0 && !word.startsWith("-")) : 0;
    const isRuntime = at > 0 && runtimePaths.some((path) => scriptName(path) === scriptName(argv[at] ?? ""));
    if (!isRuntime && !CLI_NAME.test(argv[at] ?? "")) return [];
    const words = argv.slice(at + 1);
    const isCommon = (word: string, index: number): boolean =>
      /^(-C.*|--cwd(=.*)?|--json)$/.test(word) || /^(-C|--cwd)$/.test(words[index - 1] ?? "");
    return [words.filter((word, index) => !isCommon(word, index))];
  });
}

/** The command behind a tool of ours, whose name a host may prefix with the server's. */
export function commandOfTool(tool: string, tools: Record<string, string[]>): string[] | undefined {
  const name = tool.replace(/^(mcp_+)?cuecard_+/, "");
  return Object.hasOwn(tools, name) ? tools[name] : undefined;
}

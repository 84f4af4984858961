import { realpathSync } from "node:fs";
import type { Installation } from "@cuecard/hooks";
import { embed as embedHooks, runHook } from "@cuecard/hooks/main";
import { HOSTS } from "@cuecard/hosts";

declare const CUECARD_VERSION: string;

/** What the entry that `cuecard build` writes says of itself. */
export type Contents = Pick<Installation, "build" | "plugins" | "bundled" | "importModule"> & { file: string };

/** Runs a built file if it is the program, and gives the `embed` that the stubs of OpenCode and pi call if it is not. */
export function standalone({ file, ...contents }: Contents) {
  const installation: Installation = { ...contents, hookFile: file, cliFile: file };
  if (isProgram(file)) void run(installation, process.argv.slice(2));
  return (host: string, directory: string, api: unknown): Promise<unknown> =>
    embedHooks(installation, host, directory, api);
}

/** `require.main` would not do, since the file may be an ES module. */
function isProgram(file: string): boolean {
  try {
    return realpathSync(process.argv[1] ?? "") === file;
  } catch {
    return false;
  }
}

async function run(installation: Installation, argv: string[]): Promise<void> {
  const { exit } = process;
  const [word, ...rest] = argv;
  if (word === "--module" || HOSTS.some(({ id }) => id === word)) {
    await runHook(installation, argv);
    exit(0);
  }
  const { runCli } = await import("../run-cli.ts");
  process.exitCode = await runCli(installation, CUECARD_VERSION, word === "--mcp" ? ["mcp", ...rest] : argv);
  // A plugin may have left a timer running.
  setTimeout(() => process.stdout.writableLength === 0 && exit(), 1000).unref();
}

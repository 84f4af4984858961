import { realpathSync } from "node:fs";
import { embed, runHook } from "@cuecard/hooks";
import { HOSTS } from "@cuecard/hosts";
import type { Installation } from "@cuecard/runtime";
import { exitOnceWritten } from "../exit.ts";

declare const CUECARD_VERSION: string;

/** What the entry that `cuecard build` writes says of itself. */
export interface Contents extends Pick<Installation, "plugins" | "bundled" | "importModule"> {
  file: string;
  /** The ids of the hosts that the config added when the file was built. */
  hostIds: string[];
}

/** Runs a built file if it is the program, and gives the `embed` that a host's stub calls if it is not. */
export function standalone({ file, hostIds, ...contents }: Contents) {
  const installation: Installation = { ...contents, hookFile: file, cliFile: file };
  const hookWords = ["--module", ...HOSTS.map(({ id }) => id), ...hostIds];
  if (isProgram(file)) void run(installation, hookWords, process.argv.slice(2));
  return (host: string, directory: string, api: unknown): Promise<unknown> => embed(installation, host, directory, api);
}

/** `require.main` would not do, since the file may be an ES module. */
function isProgram(file: string): boolean {
  try {
    return realpathSync(process.argv[1] ?? "") === file;
  } catch {
    return false;
  }
}

async function run(installation: Installation, hookWords: string[], argv: string[]): Promise<void> {
  const { exit } = process;
  const [word = "", ...rest] = argv;
  if (word === "--plugin-process") {
    const { servePlugin } = await import("@cuecard/runtime/plugin-process");
    return servePlugin(installation.importModule);
  }
  if (hookWords.includes(word)) {
    await runHook(installation, argv);
    exit(0);
  }
  const { runCli } = await import("../run-cli.ts");
  exitOnceWritten(await runCli(installation, CUECARD_VERSION, word === "--mcp" ? ["mcp", ...rest] : argv));
}

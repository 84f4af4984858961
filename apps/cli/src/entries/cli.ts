import { INSTALLED_COMMANDS } from "../commands/installed.ts";
import { exitOnceWritten } from "../exit.ts";
import { runCli } from "../run-cli.ts";
import { installation } from "./installed.ts";

declare const CUECARD_VERSION: string;

export async function run(argv: string[]): Promise<void> {
  exitOnceWritten(await runCli(installation, CUECARD_VERSION, argv, INSTALLED_COMMANDS));
}

import type * as Cli from "./cli.ts";
import { installedWith, loaderFor } from "./installed.ts";

declare const CUECARD_VERSION: string;

const argv = process.argv.slice(2);
const [command = "", subcommand = ""] = argv.filter(
  (word, index) => /^[a-z]{1,12}$/.test(word) && argv[index - 1] !== "-C",
);
const loader = loaderFor(`cli-${command}`);
const cli = loader.load("./cli.cjs") as typeof Cli;

void cli.runCli(installedWith(cli.builtIns), CUECARD_VERSION, argv).then((exitCode) => {
  // Only these take a second word that names their work. The others' are the user's own text.
  if (exitCode === 0) loader.save(["openspec", "map", "spec", "todo"].includes(command) ? subcommand : "");
  process.exitCode = exitCode;
  // Exiting spares tearing down the heap, and ends any timer that a plugin has left running.
  const exitOnceWritten = (): void => {
    if (process.stdout.writableLength + process.stderr.writableLength === 0) process.exit();
    setTimeout(exitOnceWritten, 20).unref();
  };
  exitOnceWritten();
});

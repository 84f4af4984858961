import type * as Cli from "./cli.ts";
import { installedWith, loaderFor } from "./installed.ts";

declare const CUECARD_VERSION: string;

const loader = loaderFor("cli");
const cli = loader.load("./cli.cjs") as typeof Cli;
const argv = process.argv.slice(2);

void cli.runCli(installedWith(cli.builtIns), CUECARD_VERSION, argv).then((exitCode) => {
  if (exitCode === 0)
    loader.save(
      argv
        .slice(0, argv[0] === "openspec" ? 2 : 1)
        .join(" ")
        .replace(/[^a-z ].*/s, ""),
    );
  process.exitCode = exitCode;
  // A plugin may have left a timer running. Anything else has ended the process by then.
  setTimeout(() => process.stdout.writableLength === 0 && process.exit(), 1000).unref();
});

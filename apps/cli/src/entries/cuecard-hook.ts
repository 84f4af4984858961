import type * as Hooks from "@cuecard/hooks/main";
import { installedWith, loader } from "./installed.ts";

/** What the stubs of OpenCode and pi call. Stubs are committed, so this signature must last. */
export function embed(host: string, directory: string, api: unknown): Promise<unknown> {
  const hooks = require(`${__dirname}/hooks.cjs`) as typeof Hooks;
  return hooks.embed(installedWith(hooks.builtIns), host, directory, api);
}

if (require.main === module && process.argv[2] === "--mcp") {
  process.argv.splice(2, 1, "mcp");
  require(`${__dirname}/cuecard.cjs`);
} else if (require.main === module) {
  // Where it exists, this skips half a millisecond of tearing down what is about to vanish anyway.
  const { exit, reallyExit = exit } = process as NodeJS.Process & { reallyExit?: NodeJS.Process["exit"] };
  const hooks = loader.load("./hooks.cjs") as typeof Hooks;
  void hooks.runHook(installedWith(hooks.builtIns), process.argv.slice(2)).then((work) => {
    if (work !== undefined) loader.save(work);
    // A plugin may have left a timer running.
    reallyExit.call(process, 0);
  });
}

import type * as Hooks from "@cuecard/hooks/main";
import { type Input, readInput } from "@cuecard/hooks/standard-streams";
import { installedWith, loaderFor } from "./installed.ts";

/** What the stubs of OpenCode and pi call. Stubs are committed, so this signature must last. */
export function embed(host: string, directory: string, api: unknown): Promise<unknown> {
  const hooks = require(`${__dirname}/hooks.cjs`) as typeof Hooks;
  return hooks.embed(installedWith(hooks.builtIns), host, directory, api);
}

/** Part of a path, so it holds no dot. */
function jobOf(input: Input | undefined): string {
  const { hook_event_name: event, tool_input: call } = Object(input && "payload" in input ? input.payload : {});
  return `${typeof event === "string" && !event.includes(".") ? event : ""}${call?.command === undefined ? "" : "-shell"}`;
}

if (require.main === module && process.argv[2] === "--mcp") {
  process.argv.splice(2, 1, "mcp");
  require(`${__dirname}/cuecard.cjs`);
} else if (require.main === module) {
  // Where it exists, this skips half a millisecond of tearing down what is about to vanish anyway.
  const { exit, reallyExit = exit } = process as NodeJS.Process & { reallyExit?: NodeJS.Process["exit"] };
  const argv = process.argv.slice(2);
  const [host = "-"] = argv;
  const input = host.startsWith("-") ? undefined : readInput();
  const loader = loaderFor(`${host}-${jobOf(input)}`);
  const hooks = loader.load("./hooks.cjs") as typeof Hooks;
  void hooks.runHook(installedWith(hooks.builtIns), argv, input).then((work) => {
    if (work !== undefined) loader.save(work);
    // A plugin may have left a timer running.
    reallyExit.call(process, 0);
  });
}

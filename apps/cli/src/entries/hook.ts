import * as hooks from "@cuecard/hooks";
import { installation } from "./installed.ts";

export function embed(host: string, directory: string, api: unknown): Promise<unknown> {
  return hooks.embed(installation, host, directory, api);
}

export function run(argv: string[]): Promise<void> {
  const [first, ...rest] = argv;
  return first === "--resident" ? hooks.runResident(installation, rest) : hooks.runHook(installation, argv);
}

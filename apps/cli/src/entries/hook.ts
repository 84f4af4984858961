import * as hooks from "@cuecard/hooks";
import type { Scope } from "@cuecard/runtime";
import { installation } from "./installed.ts";

export function embed(host: string, directory: string, api: unknown, scope: Scope): Promise<unknown> {
  return hooks.embed(installation, host, directory, api, scope);
}

export function run(argv: string[]): Promise<void> {
  const [first, ...rest] = argv;
  return first === "--resident" ? hooks.runResident(installation, rest) : hooks.runHook(installation, argv);
}

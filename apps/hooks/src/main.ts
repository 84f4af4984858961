import type { Installation } from "./installation.ts";

export { builtIns } from "./built-ins.ts";
export { runHook } from "./run-hook.ts";

export async function embed(
  installation: Installation,
  host: string,
  directory: string,
  api: unknown,
): Promise<unknown> {
  return (await import("./embed.ts")).embed(installation, host, directory, api);
}

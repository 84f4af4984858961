import { type Installation, Runtime, type Scope } from "@cuecard/runtime";

export { runHook } from "./one-shot.ts";

/** Attaches cuecard to a host that has loaded it into its own process. Gives what the host expects back. */
export async function embed(
  installation: Installation,
  host: string,
  directory: string,
  api: unknown,
  scope: Scope = "project",
): Promise<unknown> {
  const { muted } = await import("./mute.ts");
  return new Runtime(installation, muted, scope).attach(host, directory, process.env, api);
}

/** The resident engine's process, which `runHook` starts. */
export async function runResident(installation: Installation, argv: string[]): Promise<void> {
  const { serve } = await import("./resident/serve.ts");
  await serve(installation, argv);
}

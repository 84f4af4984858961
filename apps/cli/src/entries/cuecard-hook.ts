// The `cuecard-hook` bin. The stubs that projects have committed load it with require().
import { enableCompileCache } from "./compile-cache.ts";

/** What those stubs call, so this signature must last. */
export async function embed(host: string, directory: string, api: unknown): Promise<unknown> {
  const hook = await import("./hook.ts");
  return hook.embed(host, directory, api, "project");
}

/** What the stubs in the user's own settings call. */
export async function embedGlobal(host: string, directory: string, api: unknown): Promise<unknown> {
  const hook = await import("./hook.ts");
  return hook.embed(host, directory, api, "global");
}

async function main(argv: string[]): Promise<void> {
  enableCompileCache();
  if (argv[0] === "--mcp") {
    const cli = await import("./cli.ts");
    return cli.run(["mcp", ...argv.slice(1)]);
  }
  if (argv[0] === "--plugin-process") return (await import("./plugin-process.ts")).run();
  // Taken now, since others' hosts are kept from calling it.
  const { exit } = process;
  try {
    const hook = await import("./hook.ts");
    await hook.run(argv);
  } catch (error) {
    console.error(error);
    exit(1);
  }
  // Another's host may have left a timer running.
  exit(0);
}

if (require.main === module) void main(process.argv.slice(2));

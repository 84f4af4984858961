import { join } from "node:path";
import { messageOf } from "@cuecard/core";
import { stampOf } from "@cuecard/files";
import { CONFIG_FILE, findRoot, LOCAL_CONFIG_FILE, listTools, userConfigFile } from "@cuecard/runtime";
import { type CliCommand, findProject } from "../cli-command.ts";

const WATCH_INTERVAL_MS = 1000;

/** Node's `watchFile` takes its first look a moment later, and misses a change made before that. */
function watchFiles(paths: string[], listener: () => void): void {
  const look = (): string => paths.map(stampOf).join();
  let seen = look();
  setInterval(() => {
    const now = look();
    if (now !== seen) listener();
    seen = now;
  }, WATCH_INTERVAL_MS).unref();
}

const command: CliCommand = {
  path: ["mcp"],
  category: "Plugins",
  description: "Serve the plugins' tools to an agent, as an MCP server on stdio.",
  examples: [["Have the hosts start it", "cuecard init --mcp"]],
  async run(_input, invocation) {
    // What a plugin leaves running must not end the server for the others.
    process.on("uncaughtException", (error) => console.error(`cuecard mcp: ${messageOf(error)}`));
    const { serveMcp } = await import("../mcp/mcp-server.ts");
    await serveMcp({
      version: invocation.version,
      write: invocation.output.write,
      async tools() {
        // With no config there are no tools, which a host takes better than a server that fails.
        const project = await findProject(invocation);
        return project ? listTools(project) : [];
      },
      watch(listener) {
        const root = findRoot(invocation.cwd, invocation.env) ?? invocation.cwd;
        watchFiles([join(root, CONFIG_FILE), join(root, LOCAL_CONFIG_FILE), userConfigFile(invocation.env)], listener);
      },
    });
    return {};
  },
};

export default command;

import { watchFile } from "node:fs";
import { join } from "node:path";
import { messageOf } from "@cuecard/core";
import { CONFIG_FILE, LOCAL_CONFIG_FILE } from "@cuecard/engine/internal";
import { toolsOf } from "@cuecard/hooks";
import { type CliCommand, findProject } from "../cli-command.ts";

const WATCH = { persistent: false, interval: 1000 };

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
        const project = findProject(invocation);
        return project ? toolsOf(project) : [];
      },
      watch(listener) {
        const root = findProject(invocation)?.root ?? invocation.cwd;
        for (const file of [CONFIG_FILE, LOCAL_CONFIG_FILE]) {
          watchFile(join(root, file), WATCH, (now, before) => now.mtimeMs !== before.mtimeMs && listener());
        }
      },
    });
    return {};
  },
};

export default command;

import type { Command } from "@cuecard/core";
import type { PluginEntry } from "../config/compiled-config.ts";
import { HOOK_LIMIT_MS } from "./deadline.ts";
import { callPlugin, importPlugin, type PluginSources, prepareOptions } from "./load-plugin.ts";
import { isIsolated, withPlugin } from "./open-plugin.ts";
import { checkedCommands } from "./results.ts";

/**
 * A plugin's commands, which are given its validated options. They run in this process, since they may use its
 * terminal. An isolated plugin is listed from its own process, and imported here only when one of them is run.
 */
export async function loadCommands(entry: PluginEntry, sources: PluginSources): Promise<Command[]> {
  if (!isIsolated(entry, sources)) return importCommands(entry, sources);
  const descriptions = await withPlugin(entry, sources, (plugin) => plugin.listCommands());
  return descriptions.map((description) => ({
    ...description,
    async run(input, context) {
      const words = description.path.join(" ");
      const command = (await importCommands(entry, sources)).find(({ path }) => path.join(" ") === words);
      if (!command) throw new Error(`Plugin ${entry.name} no longer has the command ${words}.`);
      return command.run(input, context);
    },
  }));
}

async function importCommands(entry: PluginEntry, sources: PluginSources): Promise<Command[]> {
  const plugin = await importPlugin(entry, sources);
  const options = await prepareOptions(plugin, entry);
  const commands = checkedCommands(await callPlugin(entry, sources, () => plugin.commands?.(options), HOOK_LIMIT_MS));
  return commands.map((command) => ({
    ...command,
    run: (input, context) => command.run(input, { ...context, options }),
  }));
}

import { type CliCommand, HOST_IDS } from "../cli-command.ts";
import {
  excludeLocalSettings,
  installedHosts,
  installerOf,
  installRoot,
  launcherPath,
  touchedText,
} from "../install/clone.ts";
import { Edits } from "../install/edits.ts";
import { removeLauncherDirectory, restoreOriginals } from "../install/originals.ts";

const command: CliCommand = {
  path: ["uninstall"],
  category: "Set up",
  description: "Remove the hooks. The config and the task list stay.",
  arguments: [
    {
      name: "host",
      placeholder: "ID",
      flag: true,
      many: true,
      choices: HOST_IDS,
      description: "Only this host; may be repeated.",
    },
    { name: "dryRun", type: "boolean", description: "Only list the files that would change." },
  ],
  examples: [["Remove cuecard from every host", "cuecard uninstall"]],
  empty: { files: [] },
  async run(input, { cwd, output }) {
    const root = installRoot(cwd);
    const named = input.host as string[];
    const hosts = named.length > 0 ? named : HOST_IDS;
    const isLast = installedHosts(root).every((id) => hosts.includes(id));

    const edits = new Edits(root);
    for (const patch of hosts.flatMap((id) => installerOf(id).patches)) edits.change(patch.file, patch.remove);
    restoreOriginals(root, edits);
    if (hosts.includes("claude-code")) excludeLocalSettings(root, edits, false);
    if (isLast) edits.put(launcherPath(root), undefined);
    const files = edits.touched;
    if (!input.dryRun) {
      edits.apply();
      if (isLast) removeLauncherDirectory(root);
    }
    return { data: { files }, text: touchedText(files, input.dryRun === true, output.paint) };
  },
};

export default command;

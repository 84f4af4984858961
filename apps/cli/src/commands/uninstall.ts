import { type CliCommand, HOST_IDS, hostArgument } from "../cli-command.ts";
import { excludeLocalSettings, installRoot, launcherPath, otherProjects } from "../install/clone.ts";
import { Edits } from "../install/edits.ts";
import { installedHosts, installerOf } from "../install/hosts.ts";
import { removeLauncherDirectory, restoreOriginals } from "../install/originals.ts";
import { touchedText } from "../install/touched-text.ts";

const command: CliCommand = {
  path: ["uninstall"],
  category: "Set up",
  description: "Remove the hooks. The config and the task list stay.",
  arguments: [
    { ...hostArgument("Only this host; may be repeated."), many: true },
    { name: "dryRun", type: "boolean", description: "Only list the files that would change." },
  ],
  examples: [["Remove cuecard from every host", "cuecard uninstall"]],
  empty: { files: [] },
  async run(input, { cwd, output }) {
    const root = installRoot(cwd);
    const named = input.host as string[];
    const hosts = named.length > 0 ? named : HOST_IDS;
    const others = otherProjects(root);
    const inUse = [...installedHosts(root).filter((id) => !hosts.includes(id)), ...others.flatMap(installedHosts)];
    const isLast = inUse.length === 0;

    const edits = new Edits(root);
    for (const patch of hosts.flatMap((id) => installerOf(id).patches)) edits.change(patch.file, patch.remove);
    restoreOriginals(root, edits);
    if (!inUse.includes("claude-code")) excludeLocalSettings(root, edits, false);
    if (isLast) edits.put(launcherPath(root), undefined);
    const files = edits.touched;
    if (!input.dryRun) {
      edits.apply();
      if (isLast) removeLauncherDirectory(root);
    }
    const lines = [touchedText(files, input.dryRun === true, output.paint)];
    if (others.length > 0) lines.push("", `This clone still has hooks in ${others.join(", ")}, so its launcher stays.`);
    return { data: { files }, text: lines.join("\n") };
  },
};

export default command;

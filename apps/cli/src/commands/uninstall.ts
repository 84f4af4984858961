import { launcherPath } from "@cuecard/hooks/launcher";
import { type CliCommand, hostArgument } from "../cli-command.ts";
import { excludePersonalFiles, installRoot, otherProjects } from "../install/clone.ts";
import { Edits } from "../install/edits.ts";
import { installedHosts, loadHosts, pickHosts } from "../install/hosts.ts";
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
  async run(input, invocation) {
    const { env, output } = invocation;
    const root = installRoot(invocation);
    const known = await loadHosts(invocation);
    const named = input.host as string[];
    const hosts = named.length > 0 ? pickHosts(known, named) : known;
    const others = otherProjects(known, root, env);
    const staying = installedHosts(known, root).filter((host) => !hosts.includes(host));
    const inUse = [...staying, ...others.flatMap((other) => installedHosts(known, other))];
    const isLast = inUse.length === 0;

    const edits = new Edits(root);
    for (const patch of hosts.flatMap(({ installer }) => installer.patches)) edits.change(patch.file, patch.remove);
    restoreOriginals(root, edits);
    const unused = known.filter((host) => !inUse.includes(host));
    excludePersonalFiles(unused, root, edits, false);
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

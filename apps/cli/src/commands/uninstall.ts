import { existsSync } from "node:fs";
import { join } from "node:path";
import { launcherPath, listLauncherFiles } from "@cuecard/hooks/launcher";
import { CONFIG_FILE, LOCAL_CONFIG_FILE, launcherDirectory } from "@cuecard/runtime";
import { asGlobal, type CliCommand, hostArgument } from "../cli-command.ts";
import { installRoot, otherProjects, refuseHome } from "../install/clone.ts";
import { Edits } from "../install/edits.ts";
import { excludePersonalFiles, excludePrivateFiles } from "../install/exclusions.ts";
import { isInstalledForUser, listUserHosts, uninstallGlobally } from "../install/global.ts";
import { installedHosts, loadHosts, pickHosts } from "../install/hosts.ts";
import { removeLauncherDirectory, restoreOriginals } from "../install/originals.ts";
import { listFiles, listPatches } from "../install/project.ts";
import { setTrust } from "../install/set-trust.ts";
import { touchedText } from "../install/touched-text.ts";

const command: CliCommand = {
  path: ["uninstall"],
  category: "Set up",
  description: "Remove the hooks. The config and the task list stay.",
  arguments: [
    { ...hostArgument("Only this host; may be repeated."), many: true },
    { name: "global", type: "boolean", description: "Remove the hooks that init --global added." },
    { name: "dryRun", type: "boolean", description: "Only list the files that would change." },
  ],
  examples: [["Remove cuecard from every host", "cuecard uninstall"]],
  empty: { files: [] },
  async run(input, invocation) {
    const { env, output } = invocation;
    const named = input.host as string[];
    if (input.global)
      return uninstallGlobally(invocation, await loadHosts(asGlobal(invocation)), named, input.dryRun === true);
    const root = installRoot(invocation);
    refuseHome(root, "uninstall");
    const known = await loadHosts(invocation);
    const hosts = named.length > 0 ? pickHosts(known, named) : known;
    const others = otherProjects(known, root, env);
    const staying = installedHosts(known, root).filter((host) => !hosts.includes(host));
    const inUse = [...staying, ...others.flatMap((other) => installedHosts(known, other))];
    const isLast = inUse.length === 0;

    const edits = new Edits(root);
    for (const patch of listPatches(hosts)) edits.change(patch.file, patch.remove);
    restoreOriginals(launcherDirectory(root), edits);
    const unused = listPatches(known.filter((host) => !inUse.includes(host)));
    excludePersonalFiles(listFiles(unused.filter(({ isPersonal }) => isPersonal)), root, edits, false);
    excludePrivateFiles([...listFiles(unused), ...(isLast ? [CONFIG_FILE] : [])], root, edits, false);
    // A local config stays, and so must stay out of git.
    if (isLast && !existsSync(join(root, LOCAL_CONFIG_FILE)))
      excludePersonalFiles([LOCAL_CONFIG_FILE], root, edits, false);
    if (isLast) for (const file of listLauncherFiles(launcherPath(root))) edits.put(file, undefined);
    const files = edits.touched;
    if (!input.dryRun) {
      edits.apply();
      if (isLast) {
        removeLauncherDirectory(root);
        // With the clone's id gone, a record that cannot be removed trusts nothing.
        setTrust(root, env, false);
      }
    }
    const lines = [touchedText(files, input.dryRun === true, output.paint)];
    if (others.length > 0) lines.push("", `This clone still has hooks in ${others.join(", ")}, so its launcher stays.`);
    if (listUserHosts(known, env).some(isInstalledForUser)) {
      lines.push("", "Your global hooks still run here. Remove them with: cuecard uninstall --global");
    }
    return { data: { files }, text: lines.join("\n") };
  },
};

export default command;

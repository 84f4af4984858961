import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { DiagnosticError } from "@cuecard/core";
import { isWithin, relativePath } from "@cuecard/files";
import {
  CONFIG_FILE,
  configMissing,
  findMisnamedConfig,
  globalLauncherPath,
  LOCAL_CONFIG_FILE,
  listConfigFiles,
} from "@cuecard/runtime";
import { afterChange } from "../choosing/after-change.ts";
import { type CliCommand, hostArgument } from "../cli-command.ts";
import { installRoot, listCloneHosts, refuseHome, worktreeRoot } from "../install/clone.ts";
import { confirmHosts, describeNoHost } from "../install/confirm-hosts.ts";
import { Edits } from "../install/edits.ts";
import { buildFirstMap } from "../install/first-map.ts";
import { stepsLeft } from "../install/health.ts";
import { detectHosts, installedRuntimes, loadHosts, pickHosts } from "../install/hosts.ts";
import { initGlobal } from "../install/init-global.ts";
import { installInProject, isPrivateInstall } from "../install/project.ts";
import { setTrust } from "../install/set-trust.ts";
import { starterConfig, starterLocalConfig } from "../install/starter-config.ts";
import { touchedText } from "../install/touched-text.ts";
import { pluginsBuiltInto } from "../standalone/runtime-header.ts";

const command: CliCommand = {
  path: ["init"],
  category: "Set up",
  description: "Write cuecard.yaml, if there is none, install the hooks and build the project map.",
  arguments: [
    { ...hostArgument("A host to install for; may be repeated."), many: true },
    { name: "global", type: "boolean", description: "Install in your own settings, for every repository." },
    { name: "private", type: "boolean", description: "Set up this clone, and leave nothing for git to see." },
    { name: "yes", type: "boolean", description: "Ask nothing, and take the hosts that are detected." },
    { name: "dryRun", type: "boolean", description: "Only list the files that would change." },
    { name: "noMap", type: "boolean", description: "Do not build the project map." },
    { name: "mcp", type: "boolean", description: "Also register the MCP server that serves the agent tools." },
    {
      name: "runtime",
      placeholder: "FILE",
      flag: true,
      description: "Point the hosts at a file made by cuecard build.",
    },
  ],
  examples: [
    ["Set up for the hosts that are detected", "cuecard init"],
    ["Set up once, for every repository", "cuecard init --global"],
    ["Set up for two hosts, with no questions", "cuecard init --host claude-code --host codex"],
  ],
  empty: { hosts: [], files: [] },
  async run(input, invocation) {
    if (input.global) return initGlobal(input, invocation);
    const { env, output } = invocation;
    const root = installRoot(invocation);
    refuseHome(root, "init");
    const configs = listConfigFiles(root, { env });
    const hasConfig = configs.some(({ role }) => role === "project");
    if (!hasConfig) refuseMisnamedConfig(root);
    const known = await loadHosts(invocation);
    // A newcomer's plain `init` must not undo the built file that the team has committed.
    const runtime = input.runtime
      ? runtimePath(String(input.runtime), root, invocation.cwd)
      : installedRuntimes(known, root)[0];
    // A team that has chosen its hosts does not get another because a newcomer has it on PATH.
    const installed = listCloneHosts(known, root);
    const detected = installed.length > 0 ? installed : detectHosts(known, root, env);
    const question = "Which agents work in this repository?";
    const hosts = pickHosts(known, await confirmHosts(question, known, detected, input, invocation));

    // Nor must it show git what `init --private` has hidden.
    const isPrivate = input.private === true || isPrivateInstall(known, root);
    const edits = new Edits(root);
    if (!isPrivate && !hasConfig) edits.put(CONFIG_FILE, starterConfig(root));
    if (isPrivate && configs.length === 0) edits.put(LOCAL_CONFIG_FILE, starterLocalConfig(root, env));
    const isDryRun = input.dryRun === true;
    const install = { root, known, hosts, runtime, mcp: input.mcp === true, isPrivate, isDryRun };
    const trusted = hosts.filter(({ installer }) => installer.isTrusted?.(root, env));
    const status = await installInProject(invocation, edits, install);
    if (hosts.length === 0) status.push(describeNoHost("in this project", "init", known));

    const files = edits.touched;
    const lines = [touchedText(files, isDryRun, output.paint)];
    if (!isDryRun) {
      const unsaved = setTrust(root, env, true);
      // Trust matters only to the global entries.
      if (unsaved && existsSync(globalLauncherPath(env))) status.push({ ...unsaved, severity: "warning" });
      status.push(...(await afterChange(invocation)));
      const map = input.noMap ? {} : await buildFirstMap(invocation, invocation.isInteractive && !input.yes);
      if (map.text) lines.push("", map.text);
      status.push(...(map.status ?? []));
      const titles = hosts.map(({ title }) => title).join(", ");
      if (titles)
        lines.push("", `Installed in ${root} for ${titles}.`, "See what an agent is told with: cuecard preview");
    }
    status.push(...hosts.flatMap((host) => stepsLeft(host, root, env, trusted.includes(host))));
    return { data: { hosts: hosts.map(({ id }) => id), files }, text: lines.join("\n"), status, exitCode: 0 };
  },
};

export default command;

/** A starter config beside a cuecard.yml would hide that the user's own is not read. */
function refuseMisnamedConfig(root: string): void {
  if (findMisnamedConfig(root)) throw configMissing(root);
}

function runtimePath(file: string, root: string, cwd: string): string {
  const path = resolve(cwd, file);
  const top = worktreeRoot(root);
  if (isWithin(top, path) && pluginsBuiltInto(path)) return relativePath(top, path);
  const message = `${path} is not a file that cuecard build has made in this worktree.`;
  throw new DiagnosticError({ code: "usage", message, fix: "Make one with: cuecard build --out tools/cuecard.cjs" });
}

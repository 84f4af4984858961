import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { type CommandInput, type Diagnostic, DiagnosticError } from "@cuecard/core";
import { isWithin, relativePath } from "@cuecard/files";
import { launcherPath, renderLauncher } from "@cuecard/hooks/launcher";
import { HOSTS } from "@cuecard/hosts";
import { CONFIG_FILE, configMissing, findMisnamedConfig } from "@cuecard/runtime";
import { afterChange } from "../choosing/after-change.ts";
import { type CliCommand, findProject, hostArgument, type Invocation } from "../cli-command.ts";
import { excludePersonalFiles, installRoot, worktreeRoot } from "../install/clone.ts";
import { Edits } from "../install/edits.ts";
import { buildFirstMap } from "../install/first-map.ts";
import { stepsLeft } from "../install/health.ts";
import {
  detectHosts,
  installedHosts,
  installedRuntimes,
  type KnownHost,
  listOtherTools,
  loadHosts,
  pickHosts,
} from "../install/hosts.ts";
import { keepOriginals } from "../install/originals.ts";
import { starterConfig } from "../install/starter-config.ts";
import { touchedText } from "../install/touched-text.ts";
import { pluginsBuiltInto } from "../standalone/runtime-header.ts";

const NO_HOST: Diagnostic = {
  severity: "warning",
  code: "host_not_found",
  message: "No agent host was found in this project or on PATH, so no hooks were installed.",
  fix: `Run cuecard init --host ID, with one of: ${HOSTS.map(({ id }) => id).join(", ")}.`,
};

const command: CliCommand = {
  path: ["init"],
  category: "Set up",
  description: "Write cuecard.yaml, if there is none, install the hooks and build the project map.",
  arguments: [
    { ...hostArgument("A host to install for; may be repeated."), many: true },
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
    ["Set up for two hosts, with no questions", "cuecard init --host claude-code --host codex"],
  ],
  empty: { hosts: [], files: [] },
  async run(input, invocation) {
    const { env, output } = invocation;
    const root = installRoot(invocation);
    refuseHome(root);
    const hasConfig = existsSync(join(root, CONFIG_FILE));
    if (!hasConfig) refuseMisnamedConfig(root);
    const known = await loadHosts(invocation);
    // A newcomer's plain `init` must not undo the built file that the team has committed.
    const runtime = input.runtime
      ? runtimePath(String(input.runtime), root, invocation.cwd)
      : installedRuntimes(known, root)[0];
    const hosts = await chooseHosts(known, input, root, invocation);

    const edits = new Edits(root);
    if (!hasConfig) edits.put(CONFIG_FILE, starterConfig(root));
    const patches = hosts.flatMap(({ installer }) => installer.patches);
    const options = { runtime, mcp: input.mcp === true, otherTools: listOtherTools(await findProject(invocation)) };
    for (const patch of patches) edits.change(patch.file, (text) => patch.add(text, options));
    excludePersonalFiles(hosts, root, edits, true);
    if (!runtime && hosts.length > 0) {
      const path = launcherPath(root);
      const definitions = known.map(({ definition }) => definition);
      edits.put(path, await renderLauncher(path, invocation.runtime.installation.hookFile, definitions));
    }

    const files = edits.touched;
    const status = hosts.length === 0 ? [NO_HOST] : [];
    const lines = [touchedText(files, input.dryRun === true, output.paint)];
    if (!input.dryRun) {
      edits.apply();
      keepOriginals(root, edits, patches);
      status.push(...(await afterChange(invocation)));
      const map = input.noMap ? {} : await buildFirstMap(invocation, invocation.isInteractive && !input.yes);
      if (map.text) lines.push("", map.text);
      status.push(...(map.status ?? []));
      const titles = hosts.map(({ title }) => title).join(", ");
      if (titles) lines.push("", `Installed in ${root} for ${titles}. See what an agent is told with: cuecard preview`);
    }
    status.push(...hosts.flatMap((host) => stepsLeft(host, root, env)));
    return { data: { hosts: hosts.map(({ id }) => id), files }, text: lines.join("\n"), status, exitCode: 0 };
  },
};

export default command;

function refuseHome(root: string): void {
  if (!existsSync(homedir()) || root !== realpathSync(homedir())) return;
  const message = "This is your home directory, where the hosts keep the settings for all your projects.";
  throw new DiagnosticError({ code: "usage", message, fix: "Run cuecard init inside a project." });
}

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

async function chooseHosts(
  known: KnownHost[],
  input: CommandInput,
  root: string,
  invocation: Invocation,
): Promise<KnownHost[]> {
  const named = input.host as string[];
  if (named.length > 0) return pickHosts(known, named);
  // A team that has chosen its hosts does not get another because a newcomer has it on PATH.
  const installed = installedHosts(known, root);
  const detected = installed.length > 0 ? installed : detectHosts(known, root, invocation.env);
  if (!invocation.isInteractive || input.yes) return detected;
  const { chooseSome } = await import("../prompts.ts");
  const options = known.map(({ id, title }) => ({ value: id, label: title }));
  const ticked = detected.map(({ id }) => id);
  return pickHosts(known, await chooseSome("Which agents work in this repository?", options, ticked));
}

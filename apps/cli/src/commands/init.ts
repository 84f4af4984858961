import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { join, relative, resolve, sep } from "node:path";
import { type Diagnostic, DiagnosticError } from "@cuecard/core";
import { CONFIG_FILE } from "@cuecard/engine/internal";
import { findWorktree } from "@cuecard/files";
import { HOSTS } from "@cuecard/hosts";
import { launcherScript } from "@cuecard/hosts/install";
import { type CliCommand, HOST_IDS, hostNamed, type Invocation, requireProject } from "../cli-command.ts";
import {
  detectHosts,
  excludeLocalSettings,
  installedHosts,
  installerOf,
  installRoot,
  launcherPath,
  touchedText,
} from "../install/clone.ts";
import { writeProjectSchema } from "../install/config-schema.ts";
import { Edits, isInside } from "../install/edits.ts";
import { trustDiagnostic } from "../install/health.ts";
import { keepOriginals } from "../install/originals.ts";
import { starterConfig } from "../install/starter-config.ts";

const NO_HOST: Diagnostic = {
  severity: "warning",
  code: "host_not_found",
  message: "No agent host was found in this project or on PATH, so no hooks were installed.",
  fix: `cuecard init --host ${HOST_IDS.join("|")}`,
};

const command: CliCommand = {
  path: ["init"],
  category: "Set up",
  description: "Write cuecard.yaml, if there is none, and install the hooks.",
  arguments: [
    {
      name: "host",
      placeholder: "ID",
      flag: true,
      many: true,
      choices: HOST_IDS,
      description: "A host to install for; may be repeated.",
    },
    { name: "yes", type: "boolean", description: "Ask nothing, and take the hosts that are detected." },
    { name: "dryRun", type: "boolean", description: "Only list the files that would change." },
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
    const { installation, output } = invocation;
    const root = installRoot(invocation.cwd);
    refuseHome(root);
    const runtime = input.runtime === undefined ? undefined : runtimePath(String(input.runtime), root, invocation.cwd);
    const hosts = await chooseHosts(input.host as string[], root, invocation.isInteractive && !input.yes);

    const edits = new Edits(root);
    if (!existsSync(join(root, CONFIG_FILE))) edits.put(CONFIG_FILE, starterConfig(root));
    const patches = hosts.flatMap((id) => installerOf(id).patches);
    for (const patch of patches)
      edits.change(patch.file, (text) => patch.add(text, { runtime, mcp: input.mcp === true }));
    if (hosts.includes("claude-code")) excludeLocalSettings(root, edits, true);
    if (!runtime && hosts.length > 0)
      edits.put(launcherPath(root), launcherScript(process.execPath, installation.hookFile));

    const files = edits.touched;
    const status = hosts.length === 0 ? [NO_HOST] : hosts.flatMap((id) => trustDiagnostic(hostNamed(id), root) ?? []);
    const lines = [touchedText(files, input.dryRun === true, output.paint)];
    if (!input.dryRun) {
      edits.apply();
      keepOriginals(root, edits, patches);
      status.push(...(await prepare(invocation)));
      const titles = hosts.map((id) => hostNamed(id).title).join(", ");
      if (titles) lines.push("", `Installed for ${titles}. See what an agent is told with: cuecard preview`);
    }
    return { data: { hosts, files }, text: lines.join("\n"), status, exitCode: 0 };
  },
};

export default command;

function refuseHome(root: string): void {
  if (!existsSync(homedir()) || root !== realpathSync(homedir())) return;
  const message = "This is your home directory, where the hosts keep the settings for all your projects.";
  throw new DiagnosticError({ code: "usage", message, fix: "Run cuecard init inside a project." });
}

function runtimePath(file: string, root: string, cwd: string): string {
  const path = resolve(cwd, file);
  const top = findWorktree(root)?.root ?? root;
  if (existsSync(path) && isInside(top, path)) return relative(top, path).replaceAll(sep, "/");
  const message = `${path} is not a file in this worktree.`;
  throw new DiagnosticError({ code: "usage", message, fix: "Make it with: cuecard build --out FILE" });
}

async function chooseHosts(named: string[], root: string, asks: boolean): Promise<string[]> {
  if (named.length > 0) return [...new Set(named)];
  // A team that has chosen its hosts does not get another because a newcomer has it on PATH.
  const installed = installedHosts(root);
  const detected = installed.length > 0 ? installed : detectHosts(root);
  if (!asks) return detected;
  const options = HOSTS.map(({ id, title }) => ({ value: id, label: title }));
  return (await import("../prompts.ts")).chooseSome("Which agents work in this repository?", options, detected);
}

/** Compiles the config now, so that the first hook is as quick as the rest, and gives its problems. */
async function prepare(invocation: Invocation): Promise<Diagnostic[]> {
  const project = requireProject(invocation);
  const setup = await project.setup({ retry: true });
  // Only editors read the schema, and a hook will say if the directory cannot be written.
  if (setup.enabled) await writeProjectSchema(project).catch(() => undefined);
  return setup.problems;
}

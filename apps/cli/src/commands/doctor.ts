import { accessSync, constants, existsSync, statSync } from "node:fs";
import { isAbsolute } from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { Diagnostic } from "@cuecard/core";
import { isWithin, relativePath } from "@cuecard/files";
import { configMissing, type Project, toEngine, unsavedDiagnostic, userConfigFile } from "@cuecard/runtime";
import { readUserConfig } from "@cuecard/runtime/config-files";
import { shadowedCommands } from "../catalogue.ts";
import { asGlobal, type CliCommand, findProject, type Invocation } from "../cli-command.ts";
import { disabledStatus } from "../disabled-status.ts";
import { installRoot } from "../install/clone.ts";
import { abbreviateHome, isInstalledForUser, listUserHosts, renderGlobalFiles } from "../install/global.ts";
import { addGlobalHealth } from "../install/global-health.ts";
import { describeSite, type HostHealth, hostHealth, type Site } from "../install/health.ts";
import { installedHosts, type KnownHost, loadHosts } from "../install/hosts.ts";
import { findUnguardedHosts, mendInstall } from "../install/mend.ts";
import { isPrivateInstall, warnOfIgnoredFiles } from "../install/project.ts";
import { checkResident } from "../install/resident-health.ts";
import { columns, type Paint } from "../output.ts";
import { runtimeProblems } from "../standalone/runtime-health.ts";
import { suggestRecap } from "../suggest-recap.ts";

const NOT_INSTALLED: Diagnostic = {
  severity: "warning",
  code: "host_not_found",
  message: "cuecard is installed for no host here.",
  fix: "cuecard init",
};

const command: CliCommand = {
  path: ["doctor"],
  category: "Set up",
  description: "Check the config, the plugins and each host's hooks.",
  arguments: [
    { name: "fix", type: "boolean", description: "First write again the hooks that are missing or changed." },
    { name: "strict", type: "boolean", description: "Exit with 1 if there is an error." },
  ],
  examples: [
    ["Find out why an agent gets no blocks", "cuecard doctor"],
    ["Give a new worktree the hooks that git does not bring", "cuecard doctor --fix"],
  ],
  empty: {
    config: { files: [], enabled: false, valid: false },
    plugins: [],
    hosts: [],
    resident: { enabled: false, running: 0 },
  },
  async run(input, given) {
    const { env } = given;
    const root = installRoot(given);
    const invocation = await chooseScope(given, root);
    const known = await loadHosts(invocation);
    const mended = input.fix ? await mendInstall(invocation, known, root) : undefined;
    const project = await findProject(invocation, installedHosts(known, root)[0]?.id);
    const compiled = await project?.loadConfig({ dryRun: true, retry: true });
    const status = project ? await projectProblems(invocation, project, known) : explainNoProject(invocation);

    const site = await describeSite(invocation, root, project, known);
    const reports = known.map((host) => ({
      title: host.title,
      isOwn: installedHosts([host], root).length > 0,
      ...checkHost(host, site),
    }));
    const hosts = reports.map(({ health }) => health);
    status.push(...reports.flatMap((report) => report.status));
    const unguarded = findUnguardedHosts(known, root, invocation);
    status.push(...unguarded);
    if (project && unguarded.length === 0 && !hosts.some(({ installed }) => installed)) status.push(NOT_INSTALLED);
    const withoutGlobal = known.filter((_, index) => hosts[index]?.installed && !hosts[index].global);
    if (!isPrivateInstall(known, root)) status.push(...warnOfIgnoredFiles(withoutGlobal, root, env));

    const resident = checkResident(project);
    status.push(...resident.status);

    const files = (compiled?.files ?? [userConfigFile(env)])
      .filter(existsSync)
      .map((path) => (project && isWithin(root, path) ? relativePath(root, path) : path));
    const config = {
      files,
      enabled: compiled?.enabled ?? false,
      valid:
        compiled?.problems.every(({ severity }) => severity !== "error") ??
        (files.length > 0 && readUserConfig(env).problems.length === 0),
    };
    const plugins = (compiled?.plugins ?? []).map(({ name, failure }) => ({ name, loaded: !failure }));
    const { paint } = invocation.output;
    const rows = [
      [
        "Config",
        files.length === 0
          ? "none"
          : `${files.map((path) => (isAbsolute(path) ? abbreviateHome(path, env) : path)).join(", ")}: ${config.valid ? paint("green", "valid") : paint("red", "has problems")}`,
      ],
      [
        "Plugins",
        plugins.map(({ name, loaded }) => (loaded ? name : paint("red", `${name} (failed)`))).join(", ") || "none",
      ],
      ["Resident", resident.text],
      ...reports.flatMap(({ title, health, isOwn }) => hostRows(title, health, isOwn, paint)),
    ];
    const verdict = status.some(({ severity }) => severity !== "info")
      ? ""
      : `\n\n${paint("green", "No problems found.")}`;
    const changes = mended ? `${renderGlobalFiles(mended, false, invocation)}\n\n` : "";
    const hasError = status.some(({ severity }) => severity === "error");
    return {
      data: { config, plugins, hosts, resident: resident.health, ...(mended && { files: mended }) },
      text: changes + columns(wrapRows(rows)) + verdict,
      status,
      exitCode: input.strict && hasError ? 1 : 0,
    };
  },
};

export default command;

/** Where only the global entries fire, the project is checked as they meet it, which may be without its own code. */
async function chooseScope(invocation: Invocation, root: string): Promise<Invocation> {
  const global = asGlobal(invocation);
  const known = await loadHosts(global);
  const hasGlobal = listUserHosts(known, invocation.env).some(isInstalledForUser);
  return hasGlobal && installedHosts(known, root).length === 0 ? global : invocation;
}

function explainNoProject({ cwd, env }: Invocation): Diagnostic[] {
  if (!existsSync(userConfigFile(env))) return [configMissing(cwd).diagnostic];
  const message = "This is not a git repository, so your own config does nothing here.";
  return [
    ...readUserConfig(env).problems,
    { severity: "info", code: "config_missing", message, fix: "Run cuecard doctor in a repository." },
  ];
}

function checkHost(host: KnownHost, site: Site): { health: HostHealth; status: Diagnostic[] } {
  const own = hostHealth(host, site);
  const forUser = listUserHosts([host], site.env).find(isInstalledForUser);
  if (!forUser) return own;
  const { health, status } = addGlobalHealth(forUser, site, own.health);
  const isNew = ({ message }: Diagnostic): boolean => !own.status.some((each) => each.message === message);
  return { health, status: [...own.status, ...status.filter(isNew)] };
}

/** What an 80-column terminal leaves beside the first column. */
const VALUE_WIDTH = 64;

/** Breaks each long list after a comma. */
function wrapRows(rows: string[][]): string[][] {
  return rows.flatMap(([label = "", value = ""]) => {
    const lines = [""];
    for (const item of value.split(/(?<=, )/)) {
      const line = lines.at(-1) ?? "";
      if (line && stripVTControlCharacters(line + item).length > VALUE_WIDTH) lines.push(item);
      else lines[lines.length - 1] = line + item;
    }
    return lines.map((line, index) => [index === 0 ? label : "", line]);
  });
}

async function projectProblems(invocation: Invocation, project: Project, hosts: KnownHost[]): Promise<Diagnostic[]> {
  return [
    ...(await toEngine(project).check()),
    ...project.hostProblems,
    ...(await shadowedCommands(invocation, project)),
    ...stateProblems(project),
    ...disabledStatus(project),
    ...suggestRecap(project),
    ...runtimeProblems(hosts, project.root, invocation.cwd),
  ];
}

function stateProblems({ root, stateDirectory = root }: Project): Diagnostic[] {
  try {
    const path = existsSync(stateDirectory) ? stateDirectory : root;
    if (!statSync(path).isDirectory()) throw new Error("it is not a directory");
    accessSync(path, constants.W_OK);
    return [];
  } catch (error) {
    return [unsavedDiagnostic(stateDirectory, error)];
  }
}

function hostRows(title: string, health: HostHealth, isOwn: boolean, paint: Paint): string[][] {
  const { installed, runs, trusted, lastSeen, gaps, global } = health;
  if (!installed) return [[title, paint("dim", "not installed")]];
  const state = global ? `installed ${isOwn ? "here and " : ""}globally` : "installed";
  const facts = [
    runs === false ? paint("red", `${state}, does not run`) : paint("green", runs ? `${state}, runs` : state),
    trusted !== undefined && (trusted ? "trusted" : paint("yellow", "not trusted")),
    lastSeen ? `last fired ${ago(Date.parse(lastSeen))}` : "never fired yet",
  ];
  return [[title, facts.filter(Boolean).join(", ")], ...gaps.map((gap) => ["", paint("dim", gap)])];
}

function ago(time: number): string {
  const minutes = Math.round((Date.now() - time) / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 120) return `${minutes} min ago`;
  return minutes < 2880 ? `${Math.round(minutes / 60)} hours ago` : `${Math.round(minutes / 1440)} days ago`;
}

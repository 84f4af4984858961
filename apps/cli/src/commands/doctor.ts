import { accessSync, constants, existsSync, statSync } from "node:fs";
import type { Diagnostic } from "@cuecard/core";
import { isWithin, relativePath } from "@cuecard/files";
import { configMissing, type Project, unsavedDiagnostic } from "@cuecard/runtime";
import { shadowedCommands } from "../catalogue.ts";
import { type CliCommand, findProject, type Invocation } from "../cli-command.ts";
import { disabledStatus } from "../disabled-status.ts";
import { installRoot } from "../install/clone.ts";
import { describeSite, type HostHealth, hostHealth } from "../install/health.ts";
import { installedHosts, type KnownHost, loadHosts } from "../install/hosts.ts";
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
  examples: [["Find out why an agent gets no blocks", "cuecard doctor"]],
  empty: {
    config: { files: [], enabled: false, valid: false },
    plugins: [],
    hosts: [],
    resident: { enabled: false, running: 0 },
  },
  async run(_input, invocation) {
    const root = installRoot(invocation);
    const known = await loadHosts(invocation);
    const project = await findProject(invocation, installedHosts(known, root)[0]?.id);
    const compiled = await project?.loadConfig({ dryRun: true, retry: true });
    const status = project
      ? await projectProblems(invocation, project, known)
      : [configMissing(invocation.cwd).diagnostic];

    const site = await describeSite(invocation, root, project, known);
    const reports = known.map((host) => ({ title: host.title, ...hostHealth(host, site) }));
    const hosts = reports.map(({ health }) => health);
    status.push(...reports.flatMap((report) => report.status));
    if (project && !hosts.some(({ installed }) => installed)) status.push(NOT_INSTALLED);

    const resident = checkResident(project);
    status.push(...resident.status);

    const files = (compiled?.files ?? [])
      .filter(existsSync)
      .map((path) => (isWithin(root, path) ? relativePath(root, path) : path));
    const config = {
      files,
      enabled: compiled?.enabled ?? false,
      valid: compiled?.problems.every(({ severity }) => severity !== "error") ?? false,
    };
    const plugins = (compiled?.plugins ?? []).map(({ name, failure }) => ({ name, loaded: !failure }));
    const { paint } = invocation.output;
    const rows = [
      [
        "Config",
        files.length === 0
          ? "none"
          : `${files.join(", ")}: ${config.valid ? paint("green", "valid") : paint("red", "has problems")}`,
      ],
      [
        "Plugins",
        plugins.map(({ name, loaded }) => (loaded ? name : paint("red", `${name} (failed)`))).join(", ") || "none",
      ],
      ["Resident", resident.text],
      ...reports.flatMap(({ title, health }) => hostRows(title, health, paint)),
    ];
    const verdict = status.some(({ severity }) => severity !== "info")
      ? ""
      : `\n\n${paint("green", "No problems found.")}`;
    return {
      data: { config, plugins, hosts, resident: resident.health },
      text: columns(rows) + verdict,
      status,
      exitCode: 0,
    };
  },
};

export default command;

async function projectProblems(invocation: Invocation, project: Project, hosts: KnownHost[]): Promise<Diagnostic[]> {
  return [
    ...(await project.engine.check()),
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

function hostRows(title: string, { installed, runs, trusted, lastSeen, gaps }: HostHealth, paint: Paint): string[][] {
  if (!installed) return [[title, paint("dim", "not installed")]];
  const facts = [
    runs ? paint("green", "installed, runs") : paint("red", "installed, does not run"),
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

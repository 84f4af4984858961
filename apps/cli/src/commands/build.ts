import { dirname, resolve } from "node:path";
import { type Diagnostic, DiagnosticError, shellQuote } from "@cuecard/core";
import type { Config } from "@cuecard/engine";
import { relativePath } from "@cuecard/files";
import { HOSTS } from "@cuecard/hosts";
import { LOCAL_CONFIG_FILE } from "@cuecard/runtime";
import { listedPlugins, sharedPlugins, turnedOn } from "../choosing/config-edits.ts";
import { summaryOf } from "../choosing/plugin-summary.ts";
import { type CliCommand, requireProject } from "../cli-command.ts";
import { worktreeRoot } from "../install/clone.ts";
import { Edits } from "../install/edits.ts";
import { installedRuntimes, loadHosts } from "../install/hosts.ts";
import { bundleRuntime } from "../standalone/bundle-runtime.ts";
import { formatAt, refuseOthersFile, tryAlone } from "../standalone/runtime-file.ts";

const command: CliCommand = {
  path: ["build"],
  category: "Plugins",
  description: "Bundle the hook and the chosen plugins into one file that needs only Node.",
  arguments: [
    {
      name: "out",
      placeholder: "FILE",
      flag: true,
      required: true,
      description: "The file to write, such as tools/cuecard.cjs.",
    },
  ],
  examples: [["Make a file to commit for cloud agents and CI", "cuecard build --out tools/cuecard.cjs"]],
  empty: { plugins: [] },
  async run(input, invocation) {
    const { root, definitions } = await requireProject(invocation);
    const path = resolve(invocation.cwd, String(input.out));
    refuseOthersFile(path);
    const format = formatAt(path);

    // The file is for the whole team, so one person's own config has no say in what it holds.
    const merged = listedPlugins(root);
    const shared = sharedPlugins(root);
    const { config } = await invocation.runtime.openWith(root, { plugins: shared } as Config, { env: invocation.env });
    const { plugins, problems } = config;
    if (problems[0]) throw new DiagnosticError(problems[0]);

    const dist = dirname(invocation.runtime.installation.hookFile);
    const hostIds = definitions.slice(HOSTS.length).map(({ capabilities }) => capabilities.id);
    const text = await bundleRuntime({ root, dist, plugins, hostIds, format });
    const others = plugins.filter(({ kind }) => kind !== "given").map(({ specifier }) => specifier);
    if (others.length > 0) tryAlone(text, format, root, others);
    const edits = new Edits(root);
    edits.put(path, text);
    edits.apply();

    const isLeftOut = (name: string): boolean => !plugins.some((each) => each.specifier === name);
    const status = turnedOn(merged).filter(isLeftOut).map(leftOut);
    const file = relativePath(root, path);
    const bytes = Buffer.byteLength(text);
    const lines = [
      `Wrote ${file} (${Math.round(bytes / 1024)} KB) with ${plugins.map(({ name }) => name).join(", ") || "no plugin"}.`,
    ];
    const runtimes = installedRuntimes(await loadHosts(invocation), root);
    if (!runtimes.some((each) => resolve(worktreeRoot(root), each) === path)) {
      lines.push(`Point the hosts at it with: cuecard init --runtime ${shellQuote(String(input.out))}`);
    }
    const summaries = plugins.map((entry) => summaryOf(entry, invocation.version));
    return { data: { file, bytes, plugins: summaries }, text: lines.join("\n"), status };
  },
};

export default command;

function leftOut(specifier: string): Diagnostic {
  return {
    severity: "warning",
    code: "build_local_ignored",
    message: `${specifier} is on only in ${LOCAL_CONFIG_FILE}, so the file does not hold it.`,
    target: `plugins.${specifier}`,
    fix: `To have it for everyone, run cuecard add ${specifier} and build again.`,
  };
}

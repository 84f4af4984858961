import { dirname, resolve } from "node:path";
import { type Diagnostic, DiagnosticError, shellQuote } from "@cuecard/core";
import type { Config } from "@cuecard/engine";
import { LOCAL_CONFIG_FILE } from "@cuecard/engine/internal";
import { listedPlugins, sharedPlugins, turnedOn } from "../choosing/config-edits.ts";
import { summaryOf } from "../choosing/plugin-summary.ts";
import { projectWith } from "../choosing/project-with.ts";
import { type CliCommand, requireProject } from "../cli-command.ts";
import { worktreeRoot } from "../install/clone.ts";
import { Edits } from "../install/edits.ts";
import { installedRuntimes } from "../install/hosts.ts";
import { pathFrom } from "../paths.ts";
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
    const { root } = requireProject(invocation);
    const path = resolve(invocation.cwd, String(input.out));
    refuseOthersFile(path);
    const format = formatAt(path);

    // The file is for the whole team, so one person's own config has no say in what it holds.
    const merged = listedPlugins(root);
    const shared = sharedPlugins(root);
    const { plugins, problems } = await projectWith(invocation, root, { plugins: shared } as Config).setup();
    if (problems[0]) throw new DiagnosticError(problems[0]);

    const text = await bundleRuntime({ root, dist: dirname(invocation.installation.hookFile), plugins, format });
    const others = plugins.filter(({ kind }) => kind !== "given").map(({ specifier }) => specifier);
    if (others.length > 0) tryAlone(text, format, root, others);
    const edits = new Edits(root);
    edits.put(path, text);
    edits.apply();

    const isLeftOut = (name: string): boolean => !plugins.some((each) => each.specifier === name);
    const status = turnedOn(merged).filter(isLeftOut).map(leftOut);
    const file = pathFrom(root, path);
    const bytes = Buffer.byteLength(text);
    const lines = [
      `Wrote ${file} (${Math.round(bytes / 1024)} KB) with ${plugins.map(({ name }) => name).join(", ") || "no plugin"}.`,
    ];
    if (!installedRuntimes(root).some((each) => resolve(worktreeRoot(root), each) === path)) {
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

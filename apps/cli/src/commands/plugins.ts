import { type CliCommand, requireProject } from "../cli-command.ts";
import { columns } from "../output.ts";

const command: CliCommand = {
  path: ["plugins"],
  category: "Plugins",
  description: "List the plugins that are on.",
  examples: [["See which plugins are on", "cuecard plugins"]],
  empty: { plugins: [] },
  async run(_input, invocation) {
    const setup = await requireProject(invocation).setup({ dryRun: true, retry: true });
    const plugins = setup.plugins.map(({ name, kind, options }) => ({
      name,
      source: kind === "given" ? "built-in" : kind,
      options,
    }));
    return {
      data: { plugins },
      text: columns(plugins.map(({ name, source }) => [name, source])),
      status: setup.problems,
      exitCode: 0,
    };
  },
};

export default command;

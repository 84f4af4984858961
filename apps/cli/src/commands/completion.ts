import { HOSTS } from "@cuecard/hosts";
import { withConfig } from "@cuecard/runtime";
import { asGlobal, type CliCommand, findProject, type Invocation } from "../cli-command.ts";
import { type Completable, completeLine } from "../completion/complete-line.ts";
import { SCRIPTS } from "../completion/scripts.ts";

const command: CliCommand = {
  path: ["completion"],
  category: "Set up",
  description: "Print the script that completes cuecard's commands in a shell.",
  arguments: [
    { name: "shell", required: true, choices: Object.keys(SCRIPTS), description: "The shell." },
    {
      name: "line",
      placeholder: "TEXT",
      flag: true,
      description: "Print the words that can complete this line, as the script asks.",
    },
  ],
  examples: [
    ["Print the script for bash", "cuecard completion bash"],
    ["See what Tab would offer", 'cuecard completion bash --line "cuecard todo "'],
  ],
  empty: {},
  async run({ shell, line }, invocation) {
    const script = SCRIPTS[String(shell)] ?? "";
    if (line === undefined) return { data: { shell, script }, text: script };
    const words = completeLine(
      String(line),
      await listCommands(invocation),
      HOSTS.map(({ id }) => id),
    );
    return { data: { words }, text: words.join("\n") };
  },
};

export default command;

async function listCommands(invocation: Invocation): Promise<Completable[]> {
  const own = await Promise.all(Object.values(invocation.ownCommands).map(async (load) => (await load()).default));
  // Pressing Tab is not choosing a project, so the repository's own plugin code runs only in a trusted clone.
  const project = await findProject(asGlobal(invocation));
  const plugins = project ? await withConfig(project, project.config).commands() : [];
  return [...own, ...plugins, { path: ["openspec"] }, { path: ["help"] }];
}

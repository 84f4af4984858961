import type { CliCommand } from "./cli-command.ts";
import type { Paint } from "./output.ts";

const EXAMPLES = [
  ["cuecard init", "set this repository up for the agents it uses"],
  ["cuecard preview", "see what a new conversation is told"],
  ["cuecard explain --write .env", "see what an agent would meet"],
] as const;

/** One line a command, under its category. */
export function overview(commands: CliCommand[], paint: Paint, isWhole: boolean): string {
  const width = Math.max(...commands.map(({ path }) => path.join(" ").length));
  const sections = [...new Set(commands.map(({ category }) => category))].map((category) => {
    const lines = commands
      .filter((command) => command.category === category)
      .map(({ path, description }) => `  ${paint("cyan", path.join(" ").padEnd(width))}  ${description}`);
    return [paint("bold", category), ...lines].join("\n");
  });
  const examples = EXAMPLES.map(([line, caption]) => `  ${line.padEnd(30)}${paint("dim", `# ${caption}`)}`);
  return [
    ...(isWhole ? ["cuecard keeps the few facts a coding agent must not forget in its context."] : []),
    ...sections,
    ...(isWhole ? [[paint("bold", "Examples"), ...examples].join("\n")] : []),
    "Every command takes -C DIR, --json and --help.",
  ].join("\n\n");
}

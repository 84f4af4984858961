import { toEngine } from "@cuecard/runtime";
import { type CliCommand, requireProject } from "../cli-command.ts";

const command: CliCommand = {
  path: ["allow"],
  category: "Steer",
  description: "Let agents past a guard's question about a path, for ten minutes.",
  arguments: [
    { name: "path", required: true, many: true, description: "A file, or a directory with all that is in it." },
  ],
  examples: [["Agree to a write that an agent asked about", "cuecard allow .env"]],
  empty: { allowed: [] },
  async run(input, invocation) {
    const paths = input.path as string[];
    const engine = toEngine(await requireProject(invocation));
    for (const path of paths) await engine.allow(path, { cwd: invocation.cwd });
    const allowed = engine.allowances().map(({ path, until }) => ({ path, until: new Date(until).toISOString() }));
    return { data: { allowed }, text: `For ten minutes, agents do not stop for your decision at ${paths.join(", ")}.` };
  },
};

export default command;

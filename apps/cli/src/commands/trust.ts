import { DiagnosticError } from "@cuecard/core";
import { findWorktree } from "@cuecard/files";
import type { CliCommand } from "../cli-command.ts";
import { setTrust } from "../install/set-trust.ts";

const command: CliCommand = {
  path: ["trust"],
  category: "Set up",
  description: "Let the global hooks run this clone's own plugin code.",
  arguments: [{ name: "remove", type: "boolean", description: "Take the trust back." }],
  examples: [
    ["Trust a clone whose plugins you have read", "cuecard trust"],
    ["Take that back", "cuecard trust --remove"],
  ],
  empty: { trusted: false },
  async run(input, { cwd, env }) {
    const root = findWorktree(cwd)?.root;
    if (!root) {
      const message = `${cwd} is not in a git repository.`;
      throw new DiagnosticError({ code: "usage", message, fix: "Run cuecard trust inside the clone." });
    }
    const trusted = input.remove !== true;
    const problem = setTrust(root, env, trusted);
    if (problem) throw new DiagnosticError(problem);
    const text = trusted
      ? "This clone is trusted: its own plugins run, in all its worktrees.\nTake that back with: cuecard trust --remove"
      : "This clone is not trusted: the global hooks run none of its own plugins.";
    return { data: { trusted }, text };
  },
};

export default command;

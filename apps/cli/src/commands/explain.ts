import { type Action, DiagnosticError } from "@cuecard/core";
import { toEngine } from "@cuecard/runtime";
import { blocksData, blocksText } from "../block-list.ts";
import { type CliCommand, hostArgument } from "../cli-command.ts";
import { disabledStatus } from "../disabled-status.ts";
import { requireProjectAs } from "../install/hosts.ts";
import { visible } from "../output.ts";

const HEADLINES = {
  none: ["green", "none: cuecard leaves this to the host's own permissions."],
  ask: ["yellow", "ask: this stops for your decision."],
  deny: ["red", "deny: this is refused."],
} as const;

const command: CliCommand = {
  path: ["explain"],
  category: "Look",
  description: "Show what a read, a write or a shell command would meet.",
  arguments: [
    { name: "read", placeholder: "PATH", flag: true, description: "The path of a file to read." },
    { name: "write", placeholder: "PATH", flag: true, description: "The path of a file to write." },
    { name: "shell", placeholder: "COMMAND", flag: true, description: "A shell command. It is not run." },
    hostArgument("As this host; by default the first one installed."),
  ],
  examples: [
    ["Check that a file is protected", "cuecard explain --write .env"],
    ["Check a shell command", 'cuecard explain --shell "sed -i s/a/b/ .env"'],
  ],
  empty: { decision: "none", reasons: [], blocks: [] },
  async run({ read, write, shell, host }, invocation) {
    const [action, ...others] = [
      read && { reads: [String(read)] },
      write && { writes: [String(write)] },
      shell && { command: String(shell) },
    ].filter(Boolean) as Partial<Action>[];
    if (!action || others.length > 0) {
      const message = "Give exactly one of --read, --write and --shell.";
      throw new DiagnosticError({ code: "usage", message, fix: "For example: cuecard explain --write .env" });
    }
    const project = await requireProjectAs(invocation, host as string | undefined);
    const { decision, reasons, blocks, messages, diagnostics } = await toEngine(project).explain(action, {
      cwd: invocation.cwd,
    });
    const { paint } = invocation.output;
    const [style, headline] = HEADLINES[decision];
    const lines = [paint(style, headline), ...reasons.map(visible)];
    if (decision === "ask" && !project.host.ask) {
      lines.push(`${project.host.title} cannot ask, so it is refused until you run cuecard allow.`);
    }
    const text = [lines.join("\n"), ...blocksText(blocks, messages, paint)].join("\n\n");
    return {
      data: { decision, reasons, blocks: blocksData(blocks) },
      text,
      status: [...diagnostics, ...disabledStatus(project)],
    };
  },
};

export default command;

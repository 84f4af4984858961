import { toEngine } from "@cuecard/runtime";
import { blocksData, blocksText } from "../block-list.ts";
import { type CliCommand, hostArgument } from "../cli-command.ts";
import { disabledStatus } from "../disabled-status.ts";
import { requireProjectAs } from "../install/hosts.ts";

const command: CliCommand = {
  path: ["preview"],
  category: "Look",
  description: "Show the blocks that a new conversation gets.",
  arguments: [
    hostArgument("As this host; by default the first one installed."),
    { name: "prompt", placeholder: "TEXT", flag: true, description: "As if the conversation began with this prompt." },
  ],
  examples: [
    ["See what an agent is told at the start", "cuecard preview"],
    ["See what a prompt adds on Codex", 'cuecard preview --host codex --prompt "fix [[billing]]"'],
  ],
  empty: { blocks: [] },
  async run(input, invocation) {
    const project = await requireProjectAs(invocation, input.host as string | undefined);
    const { blocks, messages, diagnostics } = await toEngine(project).preview({ prompt: String(input.prompt ?? "") });
    const { paint } = invocation.output;
    const tokens = blocks.reduce((sum, block) => sum + block.tokens, 0);
    const total = `${blocks.length} block${blocks.length === 1 ? "" : "s"} on ${project.host.title}, estimated at ${tokens} tokens.`;
    const text = [...blocksText(blocks, messages, paint), paint("dim", blocks.length > 0 ? total : "No blocks.")].join(
      "\n\n",
    );
    return { data: { blocks: blocksData(blocks) }, text, status: [...diagnostics, ...disabledStatus(project)] };
  },
};

export default command;

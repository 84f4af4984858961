import { type CommandInput, type CommandResult, DiagnosticError, nearestName } from "@cuecard/core";
import { decodeText } from "@cuecard/files";
import { findInvoker, type Project, toEngine, withdraw } from "@cuecard/runtime";
import { type CliCommand, requireProject } from "../cli-command.ts";
import { findConversation } from "../conversation-ids.ts";
import { disabledStatus } from "../disabled-status.ts";
import { parseDuration, renderTime } from "../durations.ts";
import { listBlocks, renderBlocks } from "../injected-list.ts";
import { visible } from "../output.ts";

/** Enough for a text of 1 MB in any encoding; the engine refuses what is longer. */
const STDIN_LIMIT_BYTES = 4 * 1024 * 1024;

const command: CliCommand = {
  path: ["inject"],
  category: "Steer",
  description: "Send a block to every conversation here, running ones too.",
  arguments: [
    { name: "name", description: "The block's heading. The same name again replaces it." },
    { name: "text", description: "Its text, of up to 1 MB. Left out, it is read from stdin." },
    { name: "once", type: "boolean", description: "Send it once, and not again after a compaction." },
    {
      name: "conversation",
      placeholder: "ID",
      flag: true,
      description: "Only this conversation; cuecard status shows the ids.",
    },
    { name: "all", type: "boolean", description: "Reach every worktree of the clone, later ones too." },
    {
      name: "for",
      placeholder: "TIME",
      flag: true,
      description: "Withdraw it after this long, such as 45m, 2h or 3d.",
    },
    { name: "remove", type: "boolean", description: "Withdraw the block." },
    { name: "list", type: "boolean", description: "Show the clone's blocks, with who set each and when." },
  ],
  examples: [
    ["Tell every running agent", 'cuecard inject "Staging" "Staging is down; do not deploy."'],
    ["In every worktree, for two hours", 'cuecard inject "Freeze" "Do not merge." --all --for 2h'],
    ["Take it back", 'cuecard inject "Staging" --remove'],
  ],
  empty: {},
  async run(input, invocation) {
    checkUsage(input);
    const durationMs = input.for === undefined ? undefined : parseDuration(String(input.for));
    const project = await requireProject(invocation);
    if (input.list) {
      const blocks = listBlocks(project);
      return { data: { blocks }, text: renderBlocks(blocks, invocation.output.paint) };
    }
    const name = String(input.name);
    const scope = findScope(project, input);
    if (input.remove) return remove(project, name, scope);

    const content = ((input.text as string | undefined) ?? (await readStdin())).replace(/^\n+/, "").trimEnd();
    const byAgent = (!invocation.isInteractive && findInvoker(project, ["inject"], input)) || false;
    const until = durationMs && Date.now() + durationMs;
    const block = await toEngine(project).inject(
      { name, content, lifetime: input.once ? "once" : "standing" },
      { ...scope, byAgent, ...(until && { until }) },
    );
    const everyone = `every conversation ${scope.all ? "in every worktree" : "here"}`;
    const reach = scope.conversation === undefined ? everyone : `conversation ${scope.conversation}`;
    const ending = until ? `It expires at ${renderTime(until)}.` : "Withdraw it with --remove.";
    return {
      data: {
        block: { ...block, ...(scope.all && { all: true }), ...(until && { until: new Date(until).toISOString() }) },
      },
      text: visible(`"${name}" reaches ${reach} with its next event. ${ending}`),
      status: disabledStatus(project),
    };
  },
};

export default command;

interface Scope {
  conversation?: string;
  all: boolean;
}

function checkUsage({ name, list, remove, for: duration }: CommandInput): void {
  const refuse = (message: string, fix: string): never => {
    throw new DiagnosticError({ code: "usage", message, fix });
  };
  if (list && (name !== undefined || remove))
    refuse("--list takes no name, and changes nothing.", "cuecard inject --list");
  if (!list && name === undefined)
    refuse("The argument name is missing.", "Usage: cuecard inject NAME [TEXT], or cuecard inject --list");
  if (remove && duration !== undefined)
    refuse("--remove withdraws a block at once, so it takes no --for.", "Give one of the two.");
}

/** A block for a conversation in another worktree is kept for the whole clone, where that conversation finds it. */
function findScope(project: Project, { conversation, all }: CommandInput): Scope {
  if (conversation === undefined) return { all: all === true };
  const known = findConversation(project, String(conversation));
  const isElsewhere = known !== undefined && known.root !== project.root;
  return { conversation: known?.id ?? String(conversation), all: all === true || isElsewhere };
}

async function remove(project: Project, name: string, scope: Scope): Promise<CommandResult> {
  const [removed] = await withdraw(project, name, scope);
  if (!removed) throw notFound(project, name);
  const { origin: _origin, until: _until, ...block } = removed;
  const remains =
    scope.conversation === undefined &&
    toEngine(project)
      .injected()
      .some(({ id }) => id === block.id);
  const note = remains ? " The one that was set with --all holds here again." : "";
  return { data: { block, removed: true }, text: visible(`Withdrew "${block.name}".${note}`) };
}

function notFound(project: Project, name: string): DiagnosticError {
  const names = listBlocks(project).map((block) => block.name);
  const nearest = nearestName(name, names);
  const isElsewhere = listBlocks(project).some((block) => block.name === name && !block.all && block.worktree !== ".");
  const fix = isElsewhere
    ? "Another worktree has it. Add --all to withdraw it there."
    : nearest
      ? `Did you mean "${nearest}"?`
      : `The injected blocks are: ${names.join(", ") || "none"}.`;
  return new DiagnosticError({ code: "block_not_found", message: `No injected block is named "${name}".`, fix });
}

async function readStdin(): Promise<string> {
  if (process.stdin.isTTY) process.stderr.write("Type the text, then Ctrl-D.\n");
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > STDIN_LIMIT_BYTES) break;
  }
  return decodeText(Buffer.concat(chunks));
}

import { isDeepStrictEqual } from "node:util";
import { DiagnosticError, nearestName } from "@cuecard/core";
import { decodeText } from "@cuecard/files";
import { findInvoker, type Project } from "@cuecard/runtime";
import { type CliCommand, requireProject } from "../cli-command.ts";
import { disabledStatus } from "../disabled-status.ts";

/** Enough for a text of 1 MB in any encoding; the engine refuses what is longer. */
const STDIN_LIMIT_BYTES = 4 * 1024 * 1024;

const command: CliCommand = {
  path: ["inject"],
  category: "Steer",
  description: "Splice a block into every conversation here, running ones too.",
  arguments: [
    { name: "name", required: true, description: "The block's heading. The same name again replaces it." },
    { name: "text", description: "Its text, of up to 1 MB. Left out, it is read from stdin." },
    { name: "once", type: "boolean", description: "Send it once, and not again after a compaction." },
    {
      name: "conversation",
      placeholder: "ID",
      flag: true,
      description: "Only this conversation; cuecard log --json shows the ids.",
    },
    { name: "remove", type: "boolean", description: "Withdraw the block." },
  ],
  examples: [
    ["Tell every running agent", 'cuecard inject "Staging" "Staging is down; do not deploy."'],
    ["Take it back", 'cuecard inject "Staging" --remove'],
  ],
  empty: {},
  async run(input, invocation) {
    const project = await requireProject(invocation);
    const name = String(input.name);
    const conversation = input.conversation as string | undefined;
    const scope = conversation === undefined ? {} : { conversation };
    const { engine } = project;
    if (input.remove) {
      const before = engine.injected();
      if (!(await engine.withdraw(name, scope))) throw notFound(project, name);
      const left = engine.injected();
      const block = before.find((each) => !left.some((other) => isDeepStrictEqual(each, other))) ?? { name };
      return { data: { block, removed: true }, text: `Withdrew "${block.name}".` };
    }
    const content = ((input.text as string | undefined) ?? (await readStdin())).replace(/^\n+/, "").trimEnd();
    const byAgent = !invocation.isInteractive && findInvoker(project.store, ["inject"], input) !== undefined;
    const block = await engine.inject(
      { name, content, lifetime: input.once ? "once" : "standing" },
      { ...scope, byAgent },
    );
    const reach = conversation === undefined ? "every conversation here" : `conversation ${conversation}`;
    const text = `"${name}" reaches ${reach} with its next event. Withdraw it with --remove.`;
    return { data: { block }, text, status: disabledStatus(project) };
  },
};

export default command;

function notFound(project: Project, name: string): DiagnosticError {
  const names = project.engine.injected().map((block) => block.name);
  const nearest = nearestName(name, names);
  const fix = nearest ? `Did you mean "${nearest}"?` : `The spliced blocks are: ${names.join(", ") || "none"}.`;
  return new DiagnosticError({ code: "block_not_found", message: `No spliced block is named "${name}".`, fix });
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

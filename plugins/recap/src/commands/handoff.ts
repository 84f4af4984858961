import { type FullCommand, type HostTodo, isRecord } from "@cuecard/core";
import { findHost, findHostCommand, launchHost } from "@cuecard/files";
import type { RecapOptions } from "../options.ts";
import { frameHandoff } from "../recap/handoff-frame.ts";
import { renderHandoffBody } from "../recap/handoff-prompt.ts";
import { renderWholeRecap } from "../recap/render-recap.ts";
import { summarise } from "../recap/summarise.ts";
import { locateFullFile, writeFullFile } from "../record/full-file.ts";
import { type Head, readHead, readTurns, writeHead } from "../record/store.ts";
import { readUserNotes } from "../record/user-notes.ts";
import { findConversation, findHostTitle, type RecapCommandContext, withRecords } from "./conversations.ts";

export const handoffCommand: FullCommand<RecapOptions> = {
  path: ["handoff"],
  description: "Start a host on the recap of the latest conversation. Only the user may.",
  arguments: [
    {
      name: "host",
      flag: true,
      placeholder: "ID",
      description: "The host to start. The default is another one on PATH.",
    },
    { name: "conversation", flag: true, placeholder: "ID", description: "The conversation to hand over." },
    { name: "print", type: "boolean", description: "Print the prompt, and start nothing." },
  ],
  examples: [
    ["Go on in Codex", "cuecard handoff --host codex"],
    ["Print the prompt, to paste it yourself", "cuecard handoff --print"],
  ],
  access: "user",
  empty: { conversation: null, prompt: null },

  async run(input, context) {
    const named = typeof input.host === "string" ? findHost(input.host, context.hosts) : undefined;
    const { head, prompt } = await makePrompt(input.conversation, context);
    const data = { conversation: head.conversation, prompt };
    if (input.print) return { data, text: prompt };

    const command = named ? findHostCommand(named, context) : findAnotherHostCommand(head, context);
    await markHandedOff(head, context);
    // Some hosts run a project's hooks only when they are started in its root.
    const exitCode = await launchHost(command, prompt, { cwd: context.root, env: context.env, json: context.json });
    return { data, text: "", exitCode };
  },
};

async function makePrompt(id: unknown, context: RecapCommandContext): Promise<{ head: Head; prompt: string }> {
  const { head, recap } = await withRecords(context, (records) => {
    const found = findConversation(records, id);
    return { head: found, recap: summarise(readTurns(records, found.conversation), readUserNotes(records)) };
  });
  const path = locateFullFile(context, head.conversation);
  const file = path && writeFullFile(path, renderWholeRecap(recap)) ? path : undefined;
  const todos = [...recap.todos, ...(await listOpenTasks(context))];
  const layout = { tokens: context.options.tokens, file };
  const body = renderHandoffBody({ ...recap, todos }, findHostTitle(context, head.host), layout);
  return { head, prompt: frameHandoff({ conversation: head.conversation, turn: head.turn.number, body }) };
}

/** The open tasks of the worktree's own list, where the todos plugin is on. */
async function listOpenTasks(context: RecapCommandContext): Promise<HostTodo[]> {
  const data = (await context.runCommand?.(["todo", "list"]))?.data;
  const tasks: unknown[] = isRecord(data) && Array.isArray(data.todos) ? data.todos : [];
  return tasks.filter(
    (task): task is HostTodo => isRecord(task) && typeof task.text === "string" && task.status !== "done",
  );
}

/** The first host may be out of quota, so it is started again only if there is no other. */
function findAnotherHostCommand(head: Head, context: RecapCommandContext): string[] {
  const others = context.hosts.filter(({ id }) => id !== head.host);
  try {
    return findHostCommand(undefined, { ...context, hosts: others });
  } catch {
    return findHostCommand(undefined, context);
  }
}

function markHandedOff({ conversation }: Head, context: RecapCommandContext): Promise<void> {
  return context.transactRecords((records) => {
    const head = readHead(records, conversation);
    if (head) writeHead(records, { ...head, handedOffAt: Date.now() });
  });
}

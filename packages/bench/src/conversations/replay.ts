import { existsSync } from "node:fs";
import { basename, isAbsolute, join, relative } from "node:path";
import { estimateTokens, type Reply } from "@cuecard/core";
import type { Engine } from "@cuecard/engine";
import type { Conversation } from "./read-conversations.ts";
import { toEvents } from "./to-events.ts";

/** What cuecard sent in one conversation, up to its first compaction. */
export interface Replayed {
  calls: number;
  tokens: number;
  startTokens: number;
  mapTokens: number;
  /** The most that the map sent with any one prompt. */
  mostAtPrompt: number;
  /** Left out unless the agent edits a file of the checkout, and the first prompt names none of the files that it edits. */
  firstPrompt?: { hasHits: boolean; namesEditedFile: boolean };
}

export async function replay(engine: Engine, conversation: Conversation): Promise<Replayed> {
  const { root } = engine;
  const start = await engine.handle({ kind: "start", source: "new", conversation: conversation.id, cwd: root });
  const replies = [start];
  const prompts: { text: string; reply: Reply }[] = [];
  const edited = new Set<string>();
  let calls = 0;
  for (const step of conversation.steps) {
    if (step.kind === "compaction") break;
    if (step.kind === "tool") calls++;
    for (const event of toEvents(step, conversation, root)) {
      const reply = await engine.handle(event);
      replies.push(reply);
      if (step.kind === "prompt") prompts.push({ text: step.text, reply });
      const writes = event.succeeded ? (event.action?.writes ?? []) : [];
      for (const path of writes) edited.add(isAbsolute(path) ? relative(root, path) : path);
    }
  }

  const [first] = prompts;
  const firstPrompt = first && judgeFirstPrompt(first.text, first.reply, [...edited], root);
  return {
    calls,
    tokens: sum(replies.map(countTokens)),
    startTokens: countTokens(start),
    mapTokens: sum(replies.map(countMapTokens)),
    mostAtPrompt: Math.max(0, ...prompts.map(({ reply }) => countMapTokens(reply))),
    ...(firstPrompt && { firstPrompt }),
  };
}

function judgeFirstPrompt(prompt: string, reply: Reply, edited: string[], root: string): Replayed["firstPrompt"] {
  const findable = edited.filter((path) => !path.startsWith("..") && existsSync(join(root, path)));
  if (findable.length === 0 || edited.some((path) => prompt.includes(basename(path)))) return undefined;
  const hits = reply.blocks.filter(({ source, id }) => source === "project-map" && id.startsWith("hits"));
  const named = hits.flatMap(({ content }) => content.split("\n").map((line) => line.replace(/:\d+(?: .*)?$/, "")));
  return { hasHits: named.length > 0, namesEditedFile: named.some((path) => findable.includes(path)) };
}

function countTokens({ context, reason }: Reply): number {
  return estimateTokens(context + reason);
}

function countMapTokens({ blocks }: Reply): number {
  return sum(blocks.filter(({ source }) => source === "project-map").map(({ tokens }) => tokens));
}

export function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

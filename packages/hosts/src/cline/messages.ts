import { MAIN_AGENT } from "@cuecard/core";
import { asFields, asList, asText, asTexts, type Fields } from "../shared/fields.ts";
import type { ContextMessage } from "../shared/insertions.ts";

/** Cline wraps each prompt of the user's in this. Its own reminders and a subagent's task come without it. */
const USER_INPUT = /^\s*(?:<mode_notice>[^<]*<\/mode_notice>\s*)?<user_input mode="(\w+)">(.*)<\/user_input>/s;

interface Prompt {
  text: string;
  mode: string;
}

/** A message has several prompts only where a compaction has merged them. */
export function parsePrompts({ role, content }: Fields): Prompt[] {
  if (role !== "user") return [];
  return asTexts(...asList(content).map(({ text }) => text)).flatMap((part) => {
    const [, mode, text] = USER_INPUT.exec(part) ?? [];
    return mode === undefined || text === undefined ? [] : [{ text, mode }];
  });
}

/** The agent that a hook's snapshot is of, with whether the user's latest prompt was given in plan mode. */
export function describeAgent(snapshot: unknown): { agent: string; planMode?: boolean } {
  const { agentId, parentAgentId, messages } = asFields(snapshot);
  const latest = asList(messages).findLast((message) => parsePrompts(message).length > 0);
  // A teammate has no parent, and is known by having no prompt of the user's.
  if (parentAgentId || !latest) return { agent: String(agentId) };
  return { agent: MAIN_AGENT, planMode: parsePrompts(latest).at(-1)?.mode === "plan" };
}

/** A summary gets a new id in every request, and a compaction that makes none keeps the id of the first message. */
export function identify({ id, metadata }: Fields): string {
  const { kind, generatedAt, messagesRemoved } = asFields(metadata);
  if (kind === "compaction_summary") return `summary ${generatedAt}`;
  return kind === "compaction" ? `${id} without ${messagesRemoved}` : String(id);
}

export function describeMessages(messages: Fields[]): ContextMessage[] {
  return messages.flatMap((message): ContextMessage[] => {
    const isSummary = asText(asFields(message.metadata).kind)?.startsWith("compaction") === true;
    const described = { id: identify(message), isSummary };
    const prompts = parsePrompts(message).map(({ text }) => ({ ...described, prompt: text }));
    return prompts.length > 0 ? prompts : [described];
  });
}

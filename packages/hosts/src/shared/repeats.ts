import { type Conversation, hashText, type Reply } from "@cuecard/core";

export interface RepeatMemory {
  /** The latest events that were answered, each with its refusal if it had one. */
  answered: { hash: string; refusal?: Pick<Reply, "decision" | "reason"> }[];
}

/** Enough for the copies of all the calls that a model makes in parallel. */
const MOST_REMEMBERED = 32;

/**
 * Runs `answer` once for an event, however many of cuecard's entries the host gives it to. The payload must differ
 * from one event to the next. A copy gets only the refusal again, since it could be a second call that looks the same.
 */
export async function answerOnce(
  payload: object,
  conversation: Conversation<RepeatMemory>,
  answer: () => Promise<Reply[]>,
): Promise<Partial<Reply>[]> {
  const hash = hashText(JSON.stringify(payload));
  const memory = conversation.getMemory();
  const earlier = memory.answered?.find((each) => each.hash === hash);
  if (earlier) return earlier.refusal ? [earlier.refusal] : [];

  const replies = await answer();
  const { decision = "none", reason = "" } = replies.at(-1) ?? {};
  const answered = decision === "none" ? { hash } : { hash, refusal: { decision, reason } };
  memory.answered = [...(memory.answered ?? []), answered].slice(-MOST_REMEMBERED);
  return replies;
}

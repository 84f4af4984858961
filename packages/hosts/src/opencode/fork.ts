import { asFields, asText, defined, type Fields } from "../shared/fields.ts";
import type { Sessions } from "./sessions.ts";

/** OpenCode records no parent for a fork. It gives it the parent's title, with this ending. */
const FORK_ENDING = / \(fork #(\d+)\)$/;
const MOST_CANDIDATES = 5;

/** Undefined if the session with this `history` is no fork. */
export async function findFork(
  sessions: Sessions,
  id: string,
  history: Fields[],
): Promise<{ parent?: string } | undefined> {
  const last = history.at(-1);
  const title = last && (await sessions.findTitle(id));
  const number = Number(FORK_ENDING.exec(title ?? "")?.[1]);
  if (!last || !title || !number) return undefined;

  const parentTitle = title.replace(FORK_ENDING, number > 1 ? ` (fork #${number - 1})` : "");
  const candidates = (await sessions.list()).filter((session) => session.title === parentTitle);
  // Several sessions may have one title. A copied message gets a new id, and keeps its time.
  for (const candidate of candidates.slice(0, MOST_CANDIDATES)) {
    const messages = await sessions.listMessages(String(candidate.id));
    const isParent = messages?.some((message) => getCreationTime(message) === getCreationTime(last));
    if (isParent) return defined({ parent: asText(candidate.id) });
  }
  return {};
}

function getCreationTime(message: Fields): unknown {
  return asFields(asFields(message.info).time).created;
}

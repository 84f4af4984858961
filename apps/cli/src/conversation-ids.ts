import { type ConversationSummary, listConversations, type Project } from "@cuecard/runtime";

/** What `status` and `log` show of an id. It is the end, since some hosts begin every id with the time. */
export const shortenId = (id: string): string => id.slice(-8);

/** The recent conversation in the clone with this id, whole or shortened. */
export function findConversation(project: Project, id: string): ConversationSummary | undefined {
  const conversations = listConversations(project);
  return conversations.find((each) => each.id === id) ?? conversations.find((each) => shortenId(each.id) === id);
}

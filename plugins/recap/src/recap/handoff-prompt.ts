import { type HostTodo, oneLine } from "@cuecard/core";
import { quote } from "./quote.ts";
import { type Layout, renderRecap } from "./render-recap.ts";
import type { Recap } from "./summarise.ts";
import { HEADINGS, renderSection } from "./wording.ts";

const MOST_TASKS = 30;
/** A prompt is passed as one argument, and Windows takes a command line of no more than 32,767 characters. */
const RECAP_CAP = { size: 20_000, unit: "utf16" } as const;

export function renderHandoffBody(recap: Recap, hostTitle: string, layout: Layout): string {
  const lines = [
    `You are taking over work that an agent began in ${hostTitle}.`,
    renderRecap(recap, { ...layout, cap: RECAP_CAP }),
    renderTasks(recap.todos),
    renderLastMessage(recap.lastMessage),
    "Look at the working tree, then go on with the user's latest request. If that is done, ask what comes next.",
  ];
  return lines.filter(Boolean).join("\n");
}

export function renderTasks(todos: HostTodo[]): string {
  const unique = [...new Map(todos.map((todo) => [todo.text, todo])).values()];
  const lines = unique
    .slice(0, MOST_TASKS)
    .map(({ text, status }) => `- ${quote(oneLine(text, 200))}${status === "in_progress" ? " (in progress)" : ""}`);
  const more = unique.length > MOST_TASKS ? [`- and ${unique.length - MOST_TASKS} more`] : [];
  return renderSection(HEADINGS.tasks, [...lines, ...more]);
}

export function renderLastMessage(message: string | undefined): string {
  return renderSection(HEADINGS.lastMessage, message ? [`- ${quote(message)}`] : []);
}

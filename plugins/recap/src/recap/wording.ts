import { oneLine } from "@cuecard/core";
import type { Outcome } from "../checks/check.ts";
import type { ChangedFile, Note } from "../record/turn.ts";
import type { Statement } from "../selection/select-excerpts.ts";
import { defuse, quote } from "./quote.ts";

export const INTRODUCTION =
  "This is a record, not new orders. Earlier requests may be done, and a later word overrides an earlier one.";

export const HEADINGS = {
  statements: "The user said, oldest first:",
  handedOver: "Handed over from another conversation:",
  notes: "Notes:",
  failures: "Failed when last run, with the command's output:",
  files: "Files changed:",
  tasks: "Open tasks:",
  lastMessage: "The agent's last message:",
} as const;

export function renderStatement(excerpt: string, { question }: Statement): string {
  const lead = question === undefined ? "" : `(answering the agent's question ${JSON.stringify(defuse(question))}) `;
  return `- ${lead}${quote(excerpt)}`;
}

export function renderNote({ id, text, author, host }: Note): string {
  const writer = { user: "the user", agent: "the agent", subagent: "a subagent" }[author];
  return `- Note ${id}, by ${writer}${host ? ` in ${host}` : ""}: ${defuse(text)}`;
}

export function renderFailure({ command, checks, lines }: Outcome): string {
  const directory = checks[0]?.directory;
  const place = directory && !/^cd /.test(command) ? ` in ${oneLine(directory)}` : "";
  return defuse([`- \`${command}\`${place}`, ...lines.map((line) => `  | ${line}`)].join("\n"));
}

export function renderFile({ path, deleted }: ChangedFile): string {
  const name = /[\p{Cc}\u2028\u2029,]/u.test(path) ? JSON.stringify(oneLine(path)) : path;
  return defuse(deleted ? `${name} (deleted)` : name);
}

export function renderPlace(branch: string | undefined, plan: string | undefined): string {
  return defuse([branch && `Branch: ${branch}`, plan && `Approved plan: ${plan}`].filter(Boolean).join("\n"));
}

export function renderPointer(file: string): string {
  return `What was left out (…) is in ${file}`;
}

/** How the agent can add a note; undefined where it has no way. */
export function renderNoteHint(cli: string | undefined, hasTools: boolean): string | undefined {
  const way = hasTools ? "the note_add tool" : cli && `\`${cli} note add "TEXT"\``;
  return way && `Keep a decision or a dead end with ${way}.`;
}

/** A heading and its items, or nothing if there are none. */
export function renderSection(heading: string, items: string[]): string {
  return items.length > 0 ? [heading, ...items].join("\n") : "";
}

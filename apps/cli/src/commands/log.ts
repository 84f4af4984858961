import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { DiagnosticError, isRecord, MAIN_AGENT, oneLine } from "@cuecard/core";
import { stampOf } from "@cuecard/files";
import { LOG_FILES, type LogLine, STATE_DIRECTORY } from "@cuecard/runtime";
import { type CliCommand, requireProject } from "../cli-command.ts";
import { findConversation, shortenId } from "../conversation-ids.ts";
import { renderTime } from "../durations.ts";
import { type Output, type Paint, visible } from "../output.ts";

const DEFAULT_LIMIT = 100;
const POLL_MS = 250;

const STYLES = {
  sent: "green",
  withdrawn: "dim",
  "held-back": "yellow",
  refused: "red",
  objected: "red",
  diagnostic: "yellow",
} as const;

const command: CliCommand = {
  path: ["log"],
  category: "Look",
  description: "Show what was sent, held back or refused, and why.",
  arguments: [
    { name: "follow", type: "boolean", description: "Keep printing entries as they come." },
    {
      name: "limit",
      placeholder: "N",
      flag: true,
      type: "number",
      description: `How many of the latest entries; ${DEFAULT_LIMIT} by default.`,
    },
    {
      name: "conversation",
      placeholder: "ID",
      flag: true,
      description: "Only this conversation: its id, or the start or end of that.",
    },
  ],
  examples: [
    ["Watch the agents at work", "cuecard log --follow"],
    ["See what one was told", "cuecard log --conversation 3f2a91c0"],
  ],
  empty: { entries: [] },
  async run(input, invocation) {
    const { output } = invocation;
    if (input.follow && output.json) {
      const message = "--json prints one document, so it cannot follow.";
      throw new DiagnosticError({
        code: "usage",
        message,
        fix: `Follow the JSON lines with: tail -F ${STATE_DIRECTORY}/${LOG_FILES[1]}`,
      });
    }
    const project = await requireProject(invocation);
    const wanted = input.conversation as string | undefined;
    const known = wanted === undefined ? undefined : findConversation(project, wanted);
    // A conversation in another worktree is logged there.
    const directories = new Set([project.stateDirectory ?? STATE_DIRECTORY, ...(known ? [known.stateDirectory] : [])]);
    const files = [...directories].flatMap((directory) => LOG_FILES.map((file) => join(directory, file)));
    const lines = files.flatMap(linesOf);
    const all = lines.flatMap(entryOf);
    const isShown = createFilter(known?.id ?? wanted, all);
    const entries = all.filter(isShown).slice(-Number(input.limit ?? DEFAULT_LIMIT));
    const text = entries.map((entry) => entryText(entry, output.paint)).join("");
    if (!input.follow)
      return {
        data: { entries },
        text: text || visible(`Nothing has been logged yet${wanted ? ` for conversation ${wanted}` : ""}.`),
      };
    output.write(text);
    return follow(files, lines, isShown, output);
  },
};

export default command;

type Filter = (entry: Entry) => boolean;

function createFilter(wanted: string | undefined, entries: Entry[]): Filter {
  if (wanted === undefined) return () => true;
  if (entries.some(({ conversation }) => conversation === wanted)) return ({ conversation }) => conversation === wanted;
  return ({ conversation }) =>
    typeof conversation === "string" && (conversation.startsWith(wanted) || conversation.endsWith(wanted));
}

async function follow(files: string[], shown: string[], isShown: Filter, output: Output): Promise<never> {
  let seen = new Set(shown);
  for (let stamp = ""; ; await sleep(POLL_MS)) {
    const now = files.map(stampOf).join();
    if (now === stamp) continue;
    const lines = files.flatMap(linesOf);
    const fresh = lines
      .filter((line) => !seen.has(line))
      .flatMap(entryOf)
      .filter(isShown);
    output.write(fresh.map((entry) => entryText(entry, output.paint)).join(""));
    [stamp, seen] = [now, new Set(lines)];
  }
}

function linesOf(file: string): string[] {
  try {
    return readFileSync(file, "utf8").split("\n");
  } catch {
    return [];
  }
}

type Entry = Omit<LogLine, "version">;

/** A line that a killed hook left unfinished gives none. */
function entryOf(line: string): Entry[] {
  try {
    const parsed: unknown = JSON.parse(line);
    if (!isRecord(parsed) || typeof parsed.why !== "string" || !Object.hasOwn(STYLES, String(parsed.what))) return [];
    const { version: _, ...entry } = parsed;
    return [entry as Entry];
  } catch {
    return [];
  }
}

function entryText(entry: Entry, paint: Paint): string {
  const { time, conversation = "", agent = MAIN_AGENT, host, event, what, subject, code, tokens, why } = entry;
  const ids = [conversation, ...(agent === MAIN_AGENT ? [] : [agent])].map((id) => shortenId(String(id)));
  const when = `${renderTime(time)}  ${visible(oneLine(ids.join("/"))).padEnd(8)}`;
  const cost = tokens === undefined ? "" : `, ${tokens} tokens`;
  const origin = paint("dim", `${when}  ${visible(oneLine([host, event].filter(Boolean).join(" "))).padEnd(23)}`);
  return `${origin}  ${paint(STYLES[what], what.padEnd(10))}  ${visible(oneLine(`${subject ?? code}${cost}: ${why}`))}\n`;
}

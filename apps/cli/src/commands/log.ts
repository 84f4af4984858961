import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { DiagnosticError, isRecord, oneLine } from "@cuecard/core";
import { stampOf } from "@cuecard/files";
import { LOG_FILES, type LogLine, STATE_DIRECTORY } from "@cuecard/runtime";
import { type CliCommand, requireProject } from "../cli-command.ts";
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
  ],
  examples: [["Watch an agent at work", "cuecard log --follow"]],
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
    const { stateDirectory = STATE_DIRECTORY } = await requireProject(invocation);
    const files = LOG_FILES.map((file) => join(stateDirectory, file));
    const lines = files.flatMap(linesOf);
    const entries = lines.flatMap(entryOf).slice(-Number(input.limit ?? DEFAULT_LIMIT));
    const text = entries.map((entry) => entryText(entry, output.paint)).join("");
    if (!input.follow) return { data: { entries }, text: text || "Nothing has been logged yet." };
    output.write(text);
    return follow(files, lines, output);
  },
};

export default command;

async function follow(files: string[], shown: string[], output: Output): Promise<never> {
  let seen = new Set(shown);
  for (let stamp = ""; ; await sleep(POLL_MS)) {
    const now = files.map(stampOf).join();
    if (now === stamp) continue;
    const lines = files.flatMap(linesOf);
    const fresh = lines.filter((line) => !seen.has(line)).flatMap(entryOf);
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

function entryText({ time, host, event, what, subject, code, tokens, why }: Entry, paint: Paint): string {
  const when = new Date(time).toLocaleString("sv");
  const cost = tokens === undefined ? "" : `, ${tokens} tokens`;
  const origin = paint("dim", `${when}  ${visible(oneLine([host, event].filter(Boolean).join(" "))).padEnd(23)}`);
  return `${origin}  ${paint(STYLES[what], what.padEnd(10))}  ${visible(oneLine(`${subject ?? code}${cost}: ${why}`))}\n`;
}

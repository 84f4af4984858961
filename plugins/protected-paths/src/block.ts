import { type Block, oneLine } from "@cuecard/core";
import { type AddedPath, describeReason } from "./added-paths.ts";
import { isException, type Pattern } from "./patterns.ts";

const RULE = "Ask the user before you change:";
const MAX_ADDED_LISTED = 20;

/** The block that lists the config's patterns; none when nothing is protected. */
export function renderPatterns(patterns: Pattern[]): Block[] {
  if (patterns.every(isException)) return [];
  return [
    {
      id: "paths",
      name: "Protected paths",
      content: [RULE, ...renderLines(patterns)].join("\n"),
      brief: "Ask the user before you change a path that protected-paths lists in cuecard.yaml.",
      priority: "pinned",
    },
  ];
}

/** Neighbours that are handled alike share a line. */
function renderLines(patterns: Pattern[]): string[] {
  const lines: { start: string; names: string[]; end: string }[] = [];
  for (const entry of patterns) {
    const [start, end] = isException(entry) ? ["- except ", ""] : describeHandling(entry);
    const name = oneLine(entry.pattern.replace(/^!/, ""));
    const last = lines.at(-1);
    if (last?.start === start && last.end === end) last.names.push(name);
    else lines.push({ start, names: [name], end });
  }
  return lines.map(({ start, names, end }) => start + joinNames(names) + end);
}

/** Names that differ only in their ending are given as the shell would take them: `.env.{example,sample}`. */
function joinNames(names: string[]): string {
  const stem = /^.+\./.exec(names[0] ?? "")?.[0] ?? "";
  const sharesStem = stem !== "" && names.length > 1 && names.every((name) => name.startsWith(stem));
  return sharesStem ? `${stem}{${names.map((name) => name.slice(stem.length)).join(",")}}` : names.join(", ");
}

/** What stands before and after the names on a line. */
function describeHandling({ decision, read, untrackedOnly, reason }: Pattern): [start: string, end: string] {
  const notes = [
    decision === "deny" && "never change",
    read === "ask" && "ask before you read, too",
    read === "deny" && "never read",
  ].filter(Boolean);
  const handling = notes.length > 0 ? ` (${notes.join("; ")})` : "";
  return [untrackedOnly ? "- untracked " : "- ", reason ? `${handling}: ${oneLine(reason)}` : handling];
}

/** What `cuecard protect` added is a block of its own, so that a new path does not send the patterns again. */
export function renderAddedPaths(paths: AddedPath[]): Block[] {
  if (paths.length === 0) return [];
  const lines = paths.slice(-MAX_ADDED_LISTED).map((added) => {
    const reason = describeReason(added);
    return `- ${oneLine(added.path)}${reason ? `: ${oneLine(reason)}` : ""}`;
  });
  if (paths.length > lines.length) lines.push(`- and ${paths.length - lines.length} more`);
  return [
    {
      id: "added",
      name: "Paths protected on request",
      content: [RULE, ...lines].join("\n"),
      brief: "Some paths were protected with cuecard protect. A write to one stops for the user's decision.",
      priority: "pinned",
    },
  ];
}

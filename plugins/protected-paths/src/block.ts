import { type Block, oneLine } from "@cuecard/core";
import { isException, type Pattern } from "./patterns.ts";

const RULE = "A write to these, by tool or shell, stops for the user's decision";

/** The block that lists the patterns; none when nothing is protected. */
export function protectedPathsBlocks(patterns: Pattern[]): Block[] {
  if (patterns.every(isException)) return [];
  return [
    {
      id: "paths",
      name: "Protected paths",
      content: [`${RULE}:`, ...patterns.map(line)].join("\n"),
      brief: "A write to the protected-paths patterns in cuecard.yaml stops for the user's decision.",
      priority: "pinned",
    },
  ];
}

function line(entry: Pattern): string {
  if (isException(entry)) return `- except ${oneLine(entry.pattern.slice(1))}`;
  const refused = entry.decision === "deny" ? " (always refused)" : "";
  return `- ${oneLine(entry.pattern)}${refused}${entry.reason ? `: ${oneLine(entry.reason)}` : ""}`;
}

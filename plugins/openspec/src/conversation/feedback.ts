import { relative, sep } from "node:path";
import { type Block, type Context, hashText } from "@cuecard/core";
import { stampOf } from "@cuecard/files";
import type { OpenspecOptions } from "../options.ts";
import { type Memory, placesOf } from "./memory.ts";

/** Checks the specs and deltas that this event wrote, and those found invalid before that have changed since. */
export async function recheck(context: Context<OpenspecOptions>, known: Memory["invalid"]): Promise<Memory["invalid"]> {
  const { feedback } = context.options;
  if (feedback === "off") return {};
  const changed = Object.keys(known).filter((path) => stampOf(path) !== known[path]?.stamp);
  const paths = [
    ...(context.event.action?.writes ?? []),
    ...changed.map((path) => relative(context.root, path).replaceAll(sep, "/")),
  ];
  const places = placesOf(context, paths).filter(({ rest }) => /^specs\/.*\.md$/i.test(rest));
  if (places.length === 0) return known;
  const { checkFile } = await import("./check-file.ts");
  const invalid = { ...known };
  for (const place of places) {
    const stamp = stampOf(place.path);
    const problems = checkFile(place, feedback === "strict");
    if (problems.length > 0) invalid[place.path] = { stamp, problems };
    else delete invalid[place.path];
  }
  return invalid;
}

/** A note for each invalid file. It stands until the file is corrected, so it outlives a compaction. */
export function feedbackBlocks(invalid: Memory["invalid"]): Block[] {
  return Object.entries(invalid).map(([path, { problems }]) => ({
    id: `invalid-${hashText(path)}`,
    name: "OpenSpec validation",
    content: [`${path} does not validate:`, ...problems.map((problem) => `- ${problem}`)].join("\n"),
    brief: `${path} does not validate.`,
  }));
}

import { type Block, type FullContext, hashText, MAIN_AGENT } from "@cuecard/core";
import { relativePath, stampOf } from "@cuecard/files";
import type { OpenspecOptions } from "../options.ts";
import { locatePaths, type Memory } from "./memory.ts";

/** Checks the specs and deltas that this event wrote, and those found invalid before that have changed since. */
export async function recheck(
  context: FullContext<OpenspecOptions>,
  known: Memory["invalid"],
): Promise<Memory["invalid"]> {
  const { feedback } = context.options;
  if (feedback === "off") return {};
  const changed = Object.keys(known).filter((path) => stampOf(path) !== known[path]?.stamp);
  const writes = context.event.action?.writes ?? [];
  const paths = [...writes, ...changed.map((path) => relativePath(context.root, path))];
  const places = locatePaths(context, paths).filter(({ rest }) => /^specs\/.*\.md$/i.test(rest));
  if (places.length === 0) return known;
  const { checkFile } = await import("./check-file.ts");
  const written = new Set(locatePaths(context, writes).map(({ path }) => path));
  const invalid = { ...known };
  for (const place of places) {
    const stamp = stampOf(place.path);
    const problems = checkFile(context.env, place, feedback === "strict");
    const agent = written.has(place.path) ? context.event.agent : known[place.path]?.agent;
    if (problems.length > 0) invalid[place.path] = { stamp, problems, agent };
    else delete invalid[place.path];
  }
  return invalid;
}

/**
 * A note for each invalid file. It stands until the file is corrected, so it outlives a compaction.
 * A subagent hears only of the files that it wrote.
 */
export function feedbackBlocks(invalid: Memory["invalid"], reader: string): Block[] {
  const relevant = Object.entries(invalid).filter(([, { agent }]) => reader === MAIN_AGENT || reader === agent);
  return relevant.map(([path, { problems }]) => ({
    id: `invalid-${hashText(path)}`,
    name: "OpenSpec validation",
    content: [`${path} does not validate:`, ...problems.map((problem) => `- ${problem}`)].join("\n"),
    brief: `${path} does not validate.`,
  }));
}

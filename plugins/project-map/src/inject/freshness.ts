import { stampOf } from "@cuecard/files";
import { inspect, namesIn } from "../disk.ts";
import { isUnchanged } from "../parse/fingerprint.ts";
import { childOf } from "../paths.ts";
import { absolute, PAIR_NAMES } from "../store/layout.ts";
import type { DirectoryRecord } from "../store/tables.ts";

const NEVER_MAPPED = new Set<string>([".git", ".cuecard", ...PAIR_NAMES]);
const MAX_NEW_NAMES = 50;

/** The paths that have changed, come or gone since a pair was made. It looks no further than what the pair speaks of. */
export async function changesSince(
  project: { root: string; options: { exclude: string[] } },
  directory: string,
  record: DirectoryRecord,
): Promise<string[]> {
  const { root } = project;
  const changed = record.watched.flatMap(([path, stamp, hash]) =>
    isUnchanged(`${root}/${path}`, { stamp, hash }) ? [] : path,
  );
  if (stampOf(absolute(root, directory)) === record.stamp) return changed;
  if (!record.names) return changed.length > 0 ? changed : [`${directory}/`];

  const present = new Set(namesIn(absolute(root, directory)));
  const known = new Set(record.names);
  const mapped = [...record.subdirectories, ...(record.outlines ?? []).map(([name]) => name)];
  const gone = mapped.filter((name) => !present.has(name)).map((name) => childOf(directory, name));
  const fresh = [...present].filter((name) => !known.has(name) && !NEVER_MAPPED.has(name)).slice(0, MAX_NEW_NAMES);
  const added =
    fresh.length > 0
      ? await mappable(
          project,
          fresh.map((name) => childOf(directory, name)),
        )
      : [];
  return [...new Set([...changed, ...gone, ...added])].sort();
}

/** Build output and the like come and go without making a map stale. */
async function mappable({ root, options }: Parameters<typeof changesSince>[0], paths: string[]): Promise<string[]> {
  const { gitignoreMatcher } = await import("../build/walk.ts");
  const { skipByName } = await import("../parse/skip.ts");
  const exclusions = (await import("../build/exclusions.ts")).compileExclusions(options.exclude);
  const isVendored = (await import("../build/vendored.ts")).createVendoredCheck(root);
  const isIgnored = gitignoreMatcher(root);
  return paths.filter((path) => {
    const spelled = inspect(`${root}/${path}`)?.isDirectory() ? `${path}/` : path;
    const verdict = exclusions(spelled);
    if (verdict === "excluded" || isIgnored(spelled)) return false;
    return verdict === "included" || !(skipByName(spelled) || isVendored(spelled));
  });
}

import { posix } from "node:path";
import type { CommandResult } from "@cuecard/core";
import { type Coverage, measureCoverage } from "../coverage.ts";
import { isCommonName } from "../infer/file-names.ts";
import type { CliContext } from "../settings.ts";
import { parseClaim } from "../specs/claims.ts";
import { loadIndex } from "../specs/load-index.ts";
import { addOwners, renderOwners } from "./add-owners.ts";

/** A directory with fewer source files than this is listed file by file. */
const MIN_DIRECTORY_FILES = 3;

/** The inferred claims in the form of `owners`, to read or to add to config. */
export async function suggestOwners(write: boolean, context: CliContext): Promise<CommandResult> {
  const { root, options } = context;
  const project = { ...context, options: { ...options, infer: true } };
  const coverage = await measureCoverage(project, await loadIndex(project));
  // A name with a `*` or a `#` would be read back as a pattern or a symbol.
  const isLiteral = (path: string): boolean => !path.includes("*") && parseClaim(path, root)?.path === path.normalize();
  const claims = groupByDirectory(coverage).filter(([path]) => isLiteral(path) && !Object.hasOwn(options.owners, path));
  const owners = Object.fromEntries(claims);
  if (claims.length === 0) return { data: { owners, written: null }, text: "There are no claims to suggest." };

  const summary = `a spec for ${coverage.inferred.size} of ${coverage.files.length} source files`;
  if (!write) {
    const heading = `# Inferred ${summary}. --write adds this to spec-pointer's options.`;
    return { data: { owners, written: null }, text: [heading, "owners:", ...renderOwners(owners, "  ")].join("\n") };
  }
  const written = addOwners(root, owners);
  const text = `Added owners to ${written} that give ${summary}. Review them: the gates and spec check now go by them.`;
  return { data: { owners, written }, text };
}

/** One claim for each file, or for the highest directory whose source files all have the same spec. */
function groupByDirectory({ files, inferred }: Coverage): [path: string, id: string][] {
  const directories = new Map<string, { ids: Set<string | undefined>; count: number }>();
  for (const file of files) {
    for (const directory of listDirectories(file)) {
      const { ids, count } = directories.get(directory) ?? { ids: new Set(), count: 0 };
      directories.set(directory, { ids: ids.add(inferred.get(file)?.id), count: count + 1 });
    }
  }
  const isUniform = (directory: string): boolean => {
    const { ids, count = 0 } = directories.get(directory) ?? {};
    return ids?.size === 1 && count >= MIN_DIRECTORY_FILES && !isCommonName(posix.basename(directory).toLowerCase());
  };
  const claims = [...inferred].map(([file, { id }]): [string, string] => [
    listDirectories(file).find(isUniform) ?? file,
    id,
  ]);
  return [...new Map(claims)];
}

/** The directories above a file, from the top down. */
function listDirectories(file: string): string[] {
  const parts = file.split("/").slice(0, -1);
  return parts.map((_, depth) => parts.slice(0, depth + 1).join("/"));
}

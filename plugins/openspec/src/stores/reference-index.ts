import type { Environment } from "@cuecard/core";
import { COMMAND } from "../messages.ts";
import { findHeading, parseLines, withoutClosingHashes } from "../parsing/markdown.ts";
import type { Reference } from "../project/config.ts";
import { readText } from "../project/disk.ts";
import { specIds } from "../project/items.ts";
import { openProject, specPath } from "../project/project.ts";
import { fetchCommand, type ResolvedReference, referenceWarning, resolveReferences } from "./references.ts";

export interface IndexedReference extends ResolvedReference {
  specs?: { id: string; summary: string }[];
  fetch?: string;
}

const INDEX_LIMIT_BYTES = 50 * 1024;
const SUMMARY_LIMIT = 300;

/** Each referenced store with a line about each of its specs, until the index as printed would pass its limit. */
export async function indexReferences(
  env: Environment,
  references: Reference[],
  ownId: string | undefined,
): Promise<IndexedReference[]> {
  let room = INDEX_LIMIT_BYTES;
  const fits = (text: string): boolean => {
    room -= Buffer.byteLength(text) + 1;
    return room >= 0;
  };
  return (await resolveReferences(env, references, ownId)).entries.map((entry): IndexedReference => {
    const { store_id, root } = entry;
    if (!root) return entry;
    const project = openProject(root, env);
    const ids = specIds(project.specsDirectory);
    const indexed = { store_id, root, specs: [] as { id: string; summary: string }[], fetch: fetchCommand(store_id) };
    fits(renderReference({ ...indexed, status: [] }));
    for (const id of ids) {
      const spec = { id, summary: summarise(specPath(project, id)) };
      if (!fits(renderSpec(spec))) break;
      indexed.specs.push(spec);
    }
    if (indexed.specs.length === ids.length) return { ...indexed, status: [] };
    const message = `The index is full at 50 KB, and lists ${indexed.specs.length} of the ${ids.length} specs of ${store_id}.`;
    const fix = `Run: ${COMMAND} list --specs --store ${store_id}`;
    return { ...indexed, status: [referenceWarning("reference_index_truncated", message, fix)] };
  });
}

export function renderReference({ store_id, root, specs = [], fetch, status }: IndexedReference): string {
  const heading = root ? `${store_id} (${root}). To read a spec: ${fetch}` : store_id;
  return [heading, ...specs.map(renderSpec), ...status.map(({ message, fix }) => `  ${message} ${fix}`)].join("\n");
}

function renderSpec({ id, summary }: { id: string; summary: string }): string {
  return summary ? `  - ${id}: ${summary}` : `  - ${id}`;
}

/** The first line of a spec's Purpose. One unreadable spec does not spoil the index. */
function summarise(path: string): string {
  let text = "";
  try {
    text = readText(path) ?? "";
  } catch {
    return "";
  }
  const lines = parseLines(text).filter((line) => line.within !== "fence" && line.text.trim());
  const start = lines.findIndex(
    (line) => withoutClosingHashes(findHeading(line)?.title ?? "").toLowerCase() === "purpose",
  );
  const first = start < 0 ? undefined : lines[start + 1];
  const summary = first && !findHeading(first) ? first.text.trim() : "";
  return summary.length > SUMMARY_LIMIT ? `${summary.slice(0, SUMMARY_LIMIT)}…` : summary;
}

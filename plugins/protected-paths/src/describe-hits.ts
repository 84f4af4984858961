import { dirname } from "node:path";
import { oneLine } from "@cuecard/core";
import type { Pattern } from "./patterns.ts";
import type { Hit } from "./protection.ts";

const MAX_NAMED = 3;

/** Names the first few paths with what protects each, and then gives the patterns' reasons. */
export function describeHits(hits: Hit[]): string {
  // A directory that is named stands for what it holds.
  const paths = new Set(hits.map(({ path }) => path));
  const isInside = (path: string): boolean =>
    dirname(path) !== path && (paths.has(dirname(path)) || isInside(dirname(path)));
  const outermost = hits.filter(({ path }) => !isInside(path));
  const named = outermost.slice(0, MAX_NAMED);
  const sentences = named.flatMap(({ path, pattern }) => (pattern ? [describeHit(path, pattern)] : []));
  const ownFiles = named.filter(({ pattern }) => !pattern).map(({ path }) => oneLine(path, 200));
  if (ownFiles.length === 1) sentences.push(`${ownFiles[0]} is protected: cuecard's guards depend on it.`);
  if (ownFiles.length > 1) sentences.push(`${ownFiles.join(", ")} are protected: cuecard's guards depend on them.`);
  const more = outermost.length - MAX_NAMED;
  if (more > 0) sentences.push(`So ${more === 1 ? "is" : "are"} ${more} more.`);
  const reasons = new Set(hits.flatMap(({ pattern }) => (pattern?.reason ? [toSentence(pattern.reason)] : [])));
  return [...sentences, ...reasons].join(" ");
}

function describeHit(path: string, pattern: Pattern): string {
  const name = oneLine(path, 200);
  if (pattern.isAdded) return `${name} was protected with \`cuecard protect\`.`;
  return `${name} is protected by the pattern ${oneLine(pattern.pattern)}.`;
}

function toSentence(text: string): string {
  return oneLine(text).replace(/(?<=[\p{L}\p{N}])$/u, ".");
}

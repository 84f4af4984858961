import type { Operation } from "./delta.ts";
import { findSection, hasText, parseLines, parseSections } from "./markdown.ts";

/** A bullet such as `- **billing:** add refunds`, which stands in for a delta until the change has some. */
export interface ListedChange {
  spec: string;
  operation: Operation;
  description: string;
}

export type Proposal = { title: string | undefined; listed: ListedChange[] } | { missing: "Why" | "What Changes" };

const VERBS: [Operation, RegExp][] = [
  ["RENAMED", /\brename[sd]?\b/i],
  ["ADDED", /\b(add(s|ed|ing)?|create[sd]?|new)\b/i],
  ["REMOVED", /\b(remove|delete)[sd]?\b/i],
];

export function parseProposal(text: string): Proposal {
  const lines = parseLines(text);
  const sections = parseSections(lines);
  const changes = findSection(sections, "what changes")?.body ?? [];
  if (!hasText(findSection(sections, "why")?.body ?? [])) return { missing: "Why" };
  if (!hasText(changes)) return { missing: "What Changes" };
  const heading = sections.find(({ level, title }) => level === 1 && title)?.title.replace(/^Change:\s+/i, "");
  const listed = changes.flatMap(({ text }): ListedChange[] => {
    const [, spec, rest] = /^\s*-\s*\*\*([^*:]+)(?::\*\*|\*\*:)(.+)/.exec(text) ?? [];
    if (!spec || !rest) return [];
    const operation = VERBS.find(([, verb]) => verb.test(rest))?.[0] ?? "MODIFIED";
    return [{ spec: spec.trim(), operation, description: rest.trim() }];
  });
  // The template's own heading says nothing about this change.
  return { title: heading?.toLowerCase() === "proposal" ? undefined : heading, listed };
}

import { BoundedCache } from "./cache.ts";
import { listContentLines } from "./parse-document.ts";
import { isStanding, type Rule } from "./rule.ts";

/** A text is a near copy when this share of its runs of three words is found in the others. */
const NEAR_COPY_SHARE = 0.8;
/** In a shorter text than this, one changed word may be its whole point. */
const MIN_NEAR_COPY_RUNS = 20;
/** A shorter section than this costs little, and may be a heading that its subsections need. */
const MIN_SECTION_CHARACTERS = 80;

const results = new BoundedCache<string>(2_000_000);

/** What a rule adds to the rules that the context `holds` for the same files. Empty if it only repeats them. */
export function removeRepeats(rule: Rule, holds: Rule[]): string {
  const { body, hash } = rule.document;
  // A standing rule must not come and go with the files that an event touches.
  const held = isStanding(rule) ? holds.filter(({ base, scope }) => base === "" && scope === "always") : holds;
  if (held.some(({ document }) => document.hash === hash && document.body === body)) return "";
  if (rule.origin === "config") return body;

  // Files of one kind that look alike, such as each package's AGENTS.md, differ on purpose.
  const counterparts = held.filter(({ base, origin }) => base === rule.base && origin !== rule.origin);
  const broader = held.filter(({ base, scope }) => scope === "always" && rule.base.startsWith(base));
  if (counterparts.length + broader.length === 0) return body;

  const key = [[rule], counterparts, broader].map((rules) => rules.map(({ document }) => document.hash)).join(" ");
  const known = results.get(key);
  if (known !== undefined) return known;
  const rest = isNearCopy(body, listBodies(counterparts)) ? "" : removeSections(body, listBodies(broader));
  return results.set(key, rest, rest.length);
}

function listBodies(rules: Rule[]): string[] {
  return rules.map(({ document }) => document.body);
}

function isNearCopy(text: string, others: string[]): boolean {
  if (others.length === 0) return false;
  const lines = listContentLines(text);
  const otherLines = others.flatMap(listContentLines);
  const knownLines = new Set(otherLines);
  if (lines.every((line) => knownLines.has(line))) return true;

  const runs = [...collectRuns(lines)];
  const knownRuns = collectRuns(otherLines);
  const shared = runs.filter((run) => knownRuns.has(run));
  return runs.length >= MIN_NEAR_COPY_RUNS && shared.length / runs.length >= NEAR_COPY_SHARE;
}

/** Every run of three words. In scripts that are written without spaces, each character counts as a word. */
function collectRuns(lines: string[]): Set<string> {
  const text = lines.join("\n").toLowerCase();
  const words = text.match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[\p{L}\p{N}]+/gu) ?? [];
  return new Set(words.slice(2).map((word, index) => `${words[index]} ${words[index + 1]} ${word}`));
}

/** The text without the sections that one of the others has word for word. A heading over a kept section stays. */
function removeSections(text: string, others: string[]): string {
  const known = new Set(others.flatMap(splitSections).map((section) => section.trim()));
  const isRepeated = (section: string): boolean =>
    section.length >= MIN_SECTION_CHARACTERS && known.has(section.trim());
  const sections = splitSections(text);
  const kept = sections.map((section, index) => {
    if (!isRepeated(section)) return section;
    const level = measureLevel(section);
    const end = sections.findIndex((later, at) => at > index && measureLevel(later) <= level);
    const subsections = sections.slice(index + 1, end < 0 ? undefined : end);
    return level > 0 && !subsections.every(isRepeated) ? `${section.split("\n")[0]}\n\n` : "";
  });
  return kept.join("").trim();
}

/** The level of the heading that a text starts with, or 0. */
function measureLevel(text: string): number {
  return /^#{1,6}(?= )/.exec(text)?.[0].length ?? 0;
}

/** Splits before each heading. A `#` inside a code fence is a comment, and begins nothing. */
function splitSections(text: string): string[] {
  const sections = [""];
  let isInFence = false;
  for (const line of text.split("\n")) {
    if (/^\s*(```|~~~)/.test(line)) isInFence = !isInFence;
    if (!isInFence && measureLevel(line) > 0) sections.push("");
    sections[sections.length - 1] += `${line}\n`;
  }
  return sections.filter(Boolean);
}

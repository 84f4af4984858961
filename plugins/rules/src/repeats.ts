import { BoundedCache } from "./cache.ts";
import { FILE_FORMATS } from "./formats.ts";
import { listContentLines } from "./parse-document.ts";
import { isStanding, type Rule } from "./rule.ts";

/** A text is a near copy when this share of its runs of three words is found in the others. */
const NEAR_COPY_SHARE = 0.8;
/** In a shorter text than this, one changed word may be its whole point. */
const MIN_NEAR_COPY_RUNS = 20;
/** A shorter section than this costs little, and may be a heading that its subsections need. */
const MIN_SECTION_CHARACTERS = 80;

/** A long text retells the others when they have this share of its vocabulary, though not its sentences. */
const RETELLING_SHARE = 0.6;
const MIN_RETELLING_CHARACTERS = 2000;
/** The files that speak to one tool. AGENTS.md speaks to all, so it is never taken for a retelling. */
const SINGLE_TOOL_FILES = FILE_FORMATS.filter(({ source }) => source !== "agents-md").map(({ path }) => path);

/** Words are compared only this far into a text, so that a huge file cannot use up the time that a hook has. */
const MAX_COMPARED_CHARACTERS = 200_000;

/** What a rule adds to the context. */
export interface Addition {
  /** Empty if the rule only repeats others. */
  text: string;
  /** Whether it is one tool's long file that says in other words what the context holds. */
  isRetelling?: boolean;
}

const additions = new BoundedCache<Addition>(2_000_000);

/** Compares a rule with those that the context `holds` for the same files. */
export function findAddition(rule: Rule, holds: Rule[]): Addition {
  const { body, hash } = rule.document;
  // A standing rule must not come and go with the files that an event touches.
  const held = isStanding(rule) ? holds.filter(isStanding) : holds;
  if (held.some(({ document }) => document.hash === hash && document.body === body)) return { text: "" };
  if (rule.origin === "config") return { text: body };

  // Files of one kind that look alike, such as each package's AGENTS.md, differ on purpose.
  const counterparts = held.filter(({ base, origin }) => base === rule.base && origin !== rule.origin);
  const broader = held.filter(({ base, scope }) => scope === "always" && rule.base.startsWith(base));
  if (counterparts.length + broader.length === 0) return { text: body };

  const hashes = [[rule], counterparts, broader].map((rules) => rules.map(({ document }) => document.hash));
  const key = `${rule.origin} ${hashes.join(" ")}`;
  const known = additions.get(key);
  if (known) return known;
  const others = listBodies(counterparts);
  const text = isNearCopy(body, others) ? "" : removeSections(body, listBodies(broader));
  const isRetelling = SINGLE_TOOL_FILES.includes(rule.origin) && retells(text, others);
  return additions.set(key, { text, isRetelling }, text.length);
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

  const runs = collectRuns(lines);
  return runs.size >= MIN_NEAR_COPY_RUNS && measureShare(runs, collectRuns(otherLines)) >= NEAR_COPY_SHARE;
}

function retells(text: string, others: string[]): boolean {
  if (text.length < MIN_RETELLING_CHARACTERS) return false;
  return measureShare(new Set(splitWords(text)), new Set(others.flatMap(splitWords))) >= RETELLING_SHARE;
}

function measureShare(items: Set<string>, known: Set<string>): number {
  return [...items].filter((item) => known.has(item)).length / items.size;
}

/** Every run of three words. */
function collectRuns(lines: string[]): Set<string> {
  const words = splitWords(lines.join("\n"));
  return new Set(words.slice(2).map((word, index) => `${words[index]} ${words[index + 1]} ${word}`));
}

/** In scripts that are written without spaces, each character counts as a word. */
function splitWords(text: string): string[] {
  const start = text.slice(0, MAX_COMPARED_CHARACTERS);
  const spaced = start.toLowerCase().replace(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu, " $& ");
  return spaced.match(/[\p{L}\p{N}]+/gu) ?? [];
}

/** The text without the sections that one of the others has word for word. A heading over a kept section stays. */
function removeSections(text: string, others: string[]): string {
  const known = new Set(others.flatMap(splitSections).map((section) => section.trim()));
  const isRepeated = (section: string): boolean =>
    section.length >= MIN_SECTION_CHARACTERS && known.has(section.trim());
  let kept = "";
  let droppedHeadings: string[] = [];
  for (const section of splitSections(text)) {
    const level = measureLevel(section);
    droppedHeadings = droppedHeadings.filter((heading) => measureLevel(heading) < level);
    if (!isRepeated(section)) kept += droppedHeadings.splice(0).join("") + section;
    else if (level > 0) droppedHeadings.push(`${section.split("\n")[0]}\n\n`);
  }
  return kept.trim();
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

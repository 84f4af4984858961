import { posix } from "node:path";
import { findLineMentions } from "../infer/mentions.ts";
import { readFileTerms } from "../search/file-terms.ts";
import { countTerms, createTermReader, withoutFiller, withoutPaths } from "../search/terms.ts";
import { isTextOf } from "../specs/places.ts";
import type { Spec } from "../specs/spec-index.ts";
import { readTextOrNothing } from "../specs/spec-text.ts";
import { parseSections, type Section } from "./parse-sections.ts";

/** A spec within both limits is quick to read whole. */
const SHORT_LINES = 40;
const SHORT_LENGTH = 4000;

const MAX_PROMPT_LENGTH = 4000;
const MAX_PROMPT_TERMS = 60;
const TITLE_WEIGHT = 3;

const REQUEST_WORDS =
  /\b(add|change|check|continue|fix|implement|look|make|more|now|please|read|see|spec|update|work)\b/gi;

/** The part of a long spec that fits a file: the one that names it, that its task cites, or that shares its words. */
export function findFileSection(root: string, spec: Spec, file: string): Section | undefined {
  const sections = readSections(root, spec);
  if (sections.length === 0) return undefined;
  const naming = sections.filter(({ text }) => text.split("\n").some((line) => namesFile(line, file)));
  const likely = naming.length > 0 ? naming : findCitedSections(root, spec, file, sections);
  if (likely.length === 1) return likely[0];
  return findBestFit(likely.length > 0 ? likely : sections, readFileTerms(root, file)) ?? likely[0];
}

/** The part of a long spec that fits a prompt. */
export function findPromptSection(root: string, spec: Spec, prompt: string): Section | undefined {
  const request = prompt.slice(0, MAX_PROMPT_LENGTH).replace(/\[\[[^\]\n]*\]\]/g, " ");
  const words = withoutFiller(request.replace(REQUEST_WORDS, " "));
  return findBestFit(readSections(root, spec), countTerms(createTermReader()(words), MAX_PROMPT_TERMS));
}

function readSections(root: string, { path }: Spec): Section[] {
  const text = readTextOrNothing(root, path);
  const isShort = text.length <= SHORT_LENGTH && text.split("\n").length <= SHORT_LINES;
  const sections = isShort ? [] : parseSections(text);
  return sections.length > 1 ? sections : [];
}

function namesFile(line: string, file: string): boolean {
  const path = `/${file.toLowerCase()}`;
  if (!line.toLowerCase().includes(posix.basename(path))) return false;
  return [...findLineMentions(line)].some((mention) => path.endsWith(`/${mention}`));
}

/** Spec Kit's tasks cite `[US1]` or `FR-003`, and Kiro's end in `_Requirements: 2.1, 2.3_`. */
function findCitedSections(root: string, spec: Spec, file: string, sections: Section[]): Section[] {
  const folder = posix.dirname(spec.path);
  if (!isTextOf(spec.path, `${folder}/plan.md`)) return [];
  const tasks = readTextOrNothing(root, `${folder}/tasks.md`).split(/^(?=[ \t]*[-*] \[.\]|#)/m);
  const own = tasks.filter((task) => task.split("\n").some((line) => namesFile(line, file))).join("\n");
  const kiroLists = own.match(/Requirements?:[\d., *]+/g)?.join(" ") ?? "";
  const cited = new Set([
    ...(own.match(/\bN?FR-\d+\w?/g) ?? []),
    ...Array.from(own.matchAll(/\[US(\d+)\]/g), ([, number]) => `story ${number}`),
    ...Array.from(kiroLists.matchAll(/(\d+)[.\d]*/g), ([, number]) => `requirement ${number}`),
  ]);
  return sections.filter(({ title }) => {
    const numbered = /(story|requirement) \d+/i.exec(title)?.[0].toLowerCase();
    return cited.has(numbered ?? title);
  });
}

/** The section that holds most of the terms. A term that over half of the sections hold picks none of them out. */
function findBestFit(sections: Section[], terms: [term: string, count: number][]): Section | undefined {
  const readTerms = createTermReader();
  const scored = sections.map((section) => {
    const text = new Set(readTerms(withoutPaths(section.text)));
    return { section, text, title: new Set(readTerms(section.title)), score: 0 };
  });
  for (const [term, count] of terms) {
    const holders = scored.filter(({ text }) => text.has(term));
    if (holders.length > sections.length / 2) continue;
    const worth = Math.sqrt(count) * Math.log(sections.length / holders.length);
    // A long section holds more terms by chance.
    for (const holder of holders) {
      holder.score += (worth * (holder.title.has(term) ? TITLE_WEIGHT : 1)) / Math.sqrt(holder.text.size + 20);
    }
  }
  const [best] = scored.sort((one, other) => other.score - one.score);
  return best && best.score > 0 ? best.section : undefined;
}

import { inspect } from "../disk.ts";
import { isDistinctive } from "../names.ts";
import { childOf, fromRoot, isOutsideRoot, nameOf, parentOf } from "../paths.ts";
import { type Atlas, isMapped, nearestMapped } from "../store/atlas.ts";

const MAX_PROMPT_LENGTH = 20_000;
const MAX_WORDS_LOOKED_UP = 24;
/** A name that fits more directories than this does not say which one is meant. */
const MAX_MATCHES = 2;

export const URL_OR_SPEC_LINK: RegExp = /\bhttps?:\/\/\S+|(?<!\/)\[\[[^[\]/\n]{1,200}\]\]/g;
// In backticks, or a path in quotes.
const QUOTED = /`([^`\n]{1,200})`|"([^"\n/]{0,100}\/[^"\n]{0,100})"/g;
const WORD = /[^\s"'`<>{},;!?*|=，。：、（）“”]{2,300}/g;
const ASCII_RUN = /[\w./\\-]{2,300}/g;
const SAID_TO_BE_DIRECTORY = /([\w.-]{1,80}) (?:directory|dir|folder|package|module|crate)\b/g;

/** The mapped directories that a prompt names: by a path, or by a name that could not be an ordinary word. */
export function directoriesNamedIn(prompt: string, atlas: Atlas, here: string): string[] {
  const text = prompt.slice(0, MAX_PROMPT_LENGTH).replace(URL_OR_SPEC_LINK, " ");
  const marked = new Set(Array.from(text.matchAll(QUOTED), (match) => trim(match[1] ?? match[2] ?? "")));
  const words = new Set([
    ...marked,
    ...Array.from(text.matchAll(SAID_TO_BE_DIRECTORY), (match) => `${match[1]}/`),
    ...(text.match(WORD) ?? []).map(trim),
    // Some scripts put no space around a path, and a path may stand inside brackets.
    ...(text.match(ASCII_RUN) ?? []).map(trim),
  ]);
  const found = [...words]
    .filter((word) => marked.has(word) || /[^.][./\\]|\w-\w|\w\(|::/.test(word) || isDistinctive(word))
    .slice(0, MAX_WORDS_LOOKED_UP)
    .flatMap((word) => [...byPath(word, atlas, here), ...bySymbol(word, atlas, marked.has(word))]);
  return [...new Set(found)].filter((directory) => directory !== ".");
}

/** Without the punctuation, line number or `@` that a sentence puts around a path. */
function trim(word: string): string {
  return word.replaceAll("\\", "/").replace(/^[@([]+|(?::\d+|#L\d+|[.:\]]|(?<!\()\)){1,8}$/g, "");
}

function byPath(word: string, atlas: Atlas, here: string): string[] {
  const { root } = atlas.layout;
  const spelled = word.replace(/\/$/, "");
  if (word.includes("/")) {
    for (const path of new Set([here, "."].map((base) => fromRoot(root, word[0] === "/" ? word : `${base}/${word}`)))) {
      if (isOutsideRoot(path)) continue;
      if (isMapped(atlas, path)) return [path];
      // A file that is still to be made counts, but not the second half of `test/debug`.
      const isFile = inspect(`${root}/${path}`) || (/\.\w+$/.test(path) && isMapped(atlas, parentOf(path)));
      if (isFile) return [nearestMapped(atlas, parentOf(path)) ?? "."];
    }
  } else if (word.includes(".") && inspect(`${root}/${childOf(here, word)}`)?.isFile()) {
    return [nearestMapped(atlas, here) ?? "."];
  }
  const name = nameOf(spelled).toLowerCase();
  const endsAsSpelled = (path: string): boolean => `/${path.toLowerCase()}`.endsWith(`/${spelled.toLowerCase()}`);
  const asDirectory = atlas.placesOf(`${name}/`)?.filter(endsAsSpelled) ?? [];
  const asFile = name.includes(".") ? atlas.placesOf(name)?.filter((place) => endsAsSpelled(`${place}/${name}`)) : [];
  return unambiguous([...asDirectory, ...(asFile ?? [])]);
}

function bySymbol(word: string, atlas: Atlas, isMarked: boolean): string[] {
  if (word.includes("/")) return [];
  const isCode = isMarked || word.endsWith("()");
  const names = word.match(/[\w$]+/g)?.slice(0, 4) ?? [];
  // In `run.ts`, `run` is not a function.
  const meant = names.filter((name) => isDistinctive(name) || (isCode && names.length === 1));
  return meant.flatMap((name) => unambiguous(atlas.placesOf(name) ?? []));
}

function unambiguous(places: string[]): string[] {
  return places.length <= MAX_MATCHES ? places : [];
}

import { isTest } from "../parse/languages.ts";
import { distance, nameOf, stemOf } from "../paths.ts";
import type { RankedFile } from "./rank.ts";

const TEST_AFFIX = /^test_|[._-](?:test|spec)s?$|(?<=[a-z])(?:Tests?|Spec)$/;
/** With more files of one name than this, only the one beside a test is taken for its subject. */
const MAX_NAMESAKES = 20;

/** For each file that is a test, one more than the number of the file that it is named for. For the rest, 0. */
export function findTestedFiles(files: RankedFile[]): Uint32Array {
  const byName = new Map<string, number[]>();
  const byStem = new Map<string, number>();
  for (const [number, { facts, standing }] of files.entries()) {
    if (standing !== 1) continue;
    const stem = stemOf(facts.path);
    const namesakes = byName.get(nameOf(stem)) ?? [];
    namesakes.push(number);
    byName.set(nameOf(stem), namesakes);
    byStem.set(stem, number);
  }

  return Uint32Array.from(files, ({ facts, directory, standing }) => {
    if (standing === 1 || !facts.definitions || !isTest(facts.path)) return 0;
    const name = nameOf(stemOf(facts.path)).replace(TEST_AFFIX, "");
    const beside = byStem.get(directory === "." ? name : `${directory}/${name}`);
    if (beside !== undefined) return beside + 1;
    const namesakes = byName.get(name) ?? [];
    if (namesakes.length > MAX_NAMESAKES) return 0;
    const measure = (number: number): number => measureGap(directory, files[number]?.directory ?? ".");
    const [nearest = -1] = namesakes.toSorted((left, right) => measure(left) - measure(right));
    return nearest + 1;
  });
}

/** Tests often lie in a tree that mirrors the code's, so a directory of the same name counts as near. */
function measureGap(from: string, to: string): number {
  return nameOf(from) === nameOf(to) ? 0 : distance(from, to);
}

import { readIfPossible } from "../disk.ts";
import type { FileFacts } from "../parse/facts.ts";
import { isTest } from "../parse/languages.ts";
import { countFileIdentifiers } from "../parse/read-facts.ts";
import { collectKeys, FIELD_SLOTS, FIELDS } from "../search/fields.ts";
import {
  type Columns,
  decodeJson,
  encodeJson,
  type IndexFile,
  joinLists,
  openIndexFile,
  splitLists,
  writeIndexFile,
} from "../search/index-file.ts";
import { DROPPED, mergePostings, NO_POSTINGS } from "../search/postings.ts";
import { KEYS_PER_SAMPLE, KINDS, type Outline } from "../search/search-index.ts";
import type { Layout } from "../store/layout.ts";
import type { History } from "./history.ts";
import type { RankedFile } from "./rank.ts";
import { findTestedFiles } from "./tested-files.ts";

const MEASURED_FIELDS = ["text", "path", "names"] as const;
const DOCS = /\.(?:mdx?|rst|txt|adoc)$/i;

export interface IndexInput {
  /** In the order of their paths. */
  files: RankedFile[];
  /** The keys of the files that were read just now, by path. */
  keys: Map<string, Uint32Array>;
  history: History;
  /** The map whose index has the other files. It is another worktree's where this one has none yet. */
  source: Layout;
}

/** Writes the search index. What the earlier index knows of an unchanged file is copied, and the file is not read. */
export function writeIndex(layout: Layout, input: IndexInput): void {
  const earlier = openIndexFile(input.source);
  try {
    const columns = planColumns(layout, input, earlier);
    if (columns) writeIndexFile(layout, input.history.revision, columns);
  } finally {
    earlier?.close();
  }
}

/** Undefined where the index on disk is already right. */
function planColumns(layout: Layout, input: IndexInput, earlier: IndexFile | undefined): Columns | undefined {
  const { files, keys, history, source } = input;
  const earlierPaths = earlier ? splitLists(earlier.read("pathStarts"), earlier.read("pathBytes")) : [];
  const numbers = new Map(files.map(({ facts }, number) => [facts.path, number]));
  const hashes = Uint32Array.from(files, ({ facts }) => Number.parseInt(facts.hash ?? "0", 16));
  const earlierHashes = earlier?.read("hashes");

  let isSameList = earlierPaths.length === files.length;
  const renumbered = new Int32Array(earlierPaths.length).fill(DROPPED);
  const keptFrom = new Map<number, number>();
  for (const [before, encoded] of earlierPaths.entries()) {
    const path = decodeJson<string>(encoded);
    const number = numbers.get(path);
    isSameList &&= number === before;
    if (number === undefined || keys.has(path) || hashes[number] !== earlierHashes?.[before]) continue;
    renumbered[before] = number;
    keptFrom.set(number, before);
  }
  const hasSameCommits = isSameList && earlier?.history === history.revision;
  if (hasSameCommits && keptFrom.size === files.length && source === layout) return undefined;

  const added = new Map<number, Uint32Array>();
  for (const [number, { facts }] of files.entries()) {
    if (!keptFrom.has(number)) added.set(number, keys.get(facts.path) ?? readKeys(layout, facts));
  }
  const earlierPostings = earlier && {
    keys: earlier.read("keys"),
    postingStarts: earlier.read("postingStarts"),
    postings: earlier.read("postings"),
  };
  const postings = mergePostings(earlierPostings ?? NO_POSTINGS, renumbered, added);
  const sampleCount = Math.ceil(postings.keys.length / KEYS_PER_SAMPLE);

  const earlierOutlines = earlier ? splitLists(earlier.read("outlineStarts"), earlier.read("outlineBytes")) : [];
  const [pathStarts, pathBytes] = joinLists(
    files.map(({ facts }, number) => earlierPaths[keptFrom.get(number) ?? DROPPED] ?? encodeJson(facts.path)),
  );
  const [outlineStarts, outlineBytes] = joinLists(
    files.map(({ facts }, number) => earlierOutlines[keptFrom.get(number) ?? DROPPED] ?? encodeOutline(facts)),
  );
  return {
    pathStarts,
    pathBytes,
    outlineStarts,
    outlineBytes,
    hashes,
    ...describeFiles(files),
    ...measureFields(files.length, earlier, keptFrom, added),
    ...(earlier && hasSameCommits ? copyCommits(earlier) : encodeCommits(history, numbers)),
    ...postings,
    keySamples: new Uint32Array(sampleCount).map((_, sample) => postings.keys[sample * KEYS_PER_SAMPLE] ?? 0),
  };
}

/** For a file whose facts are stored and whose keys are not, as when the index was deleted. */
function readKeys({ root }: Layout, facts: FileFacts): Uint32Array {
  const text = readIfPossible(`${root}/${facts.path}`) ?? "";
  return collectKeys(facts, countFileIdentifiers(text, facts.definitions !== undefined));
}

function encodeOutline({ definitions = [] }: FileFacts): Uint32Array {
  const outline: Outline = definitions.map(({ name, line, endLine, signature }) => [name, line, endLine, signature]);
  return encodeJson(outline);
}

function describeFiles(files: RankedFile[]): Pick<Columns, "kinds" | "scores" | "testedFiles"> {
  return {
    kinds: Uint32Array.from(files, classify),
    scores: Uint32Array.from(files, ({ score }) => score),
    testedFiles: findTestedFiles(files),
  };
}

function classify({ facts, standing }: RankedFile): number {
  if (standing === 1) return KINDS.product;
  if (isTest(facts.path)) return facts.definitions ? KINDS.test : KINDS.testData;
  if (DOCS.test(facts.path)) return KINDS.docs;
  return KINDS.other;
}

type Lengths = Pick<Columns, `${(typeof MEASURED_FIELDS)[number]}Lengths`>;

/** How many terms each file has in each field. */
function measureFields(
  fileCount: number,
  earlier: IndexFile | undefined,
  keptFrom: Map<number, number>,
  added: Map<number, Uint32Array>,
): Lengths {
  const bySlot: Uint32Array[] = [];
  for (const field of MEASURED_FIELDS) {
    const lengths = new Uint32Array(fileCount);
    const earlierLengths = earlier?.read(`${field}Lengths`);
    for (const [number, before] of keptFrom) lengths[number] = earlierLengths?.[before] ?? 0;
    bySlot[FIELDS[field]] = lengths;
  }
  for (const [number, counts] of added) {
    for (let index = 0; index < counts.length; index += 2) {
      const lengths = bySlot[(counts[index] ?? 0) % FIELD_SLOTS];
      if (lengths) lengths[number] = (lengths[number] ?? 0) + (counts[index + 1] ?? 0);
    }
  }
  return Object.fromEntries(MEASURED_FIELDS.map((field) => [`${field}Lengths`, bySlot[FIELDS[field]]])) as Lengths;
}

type CommitColumns = Pick<Columns, "commitTermStarts" | "commitTerms" | "commitFileStarts" | "commitFiles">;

function copyCommits(earlier: IndexFile): CommitColumns {
  return {
    commitTermStarts: earlier.read("commitTermStarts"),
    commitTerms: earlier.read("commitTerms"),
    commitFileStarts: earlier.read("commitFileStarts"),
    commitFiles: earlier.read("commitFiles"),
  };
}

function encodeCommits(history: History, numbers: Map<string, number>): CommitColumns {
  const commits = history.listCommits();
  const [commitTermStarts, commitTerms] = joinLists(commits.map(({ terms }) => terms));
  const changed = commits.map(({ paths }) => paths.flatMap((path) => numbers.get(path) ?? []));
  const [commitFileStarts, commitFiles] = joinLists(changed);
  return { commitTermStarts, commitTerms, commitFileStarts, commitFiles };
}

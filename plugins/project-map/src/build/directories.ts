import type { FileFacts } from "../parse/facts.ts";
import { compareText, nameOf, parentOf } from "../paths.ts";
import type { RankedFile } from "./rank.ts";

export interface Directory {
  path: string;
  /** Best first, as are the `children`. */
  files: RankedFile[];
  children: Directory[];
  /** Of the files here and below. */
  fileCount: number;
  score: number;
}

const DESCRIBERS = [
  /^(?:package\.json|Cargo\.toml|pyproject\.toml)$/,
  /^readme\b/i,
  /^(?:doc|index|mod|lib|__init__|package-info)\./,
];

export function byScore(left: RankedFile, right: RankedFile): number {
  return right.score - left.score || compareText(left.facts.path, right.facts.path);
}

/** The root and every directory that has a mapped file in or below it, each after its parent. */
export function groupByDirectory(files: RankedFile[]): Directory[] {
  const byPath = new Map<string, Directory>();
  const directoryAt = (path: string): Directory => {
    const known = byPath.get(path);
    if (known) return known;
    const directory: Directory = { path, files: [], children: [], fileCount: 0, score: 0 };
    if (path !== ".") directoryAt(parentOf(path)).children.push(directory);
    byPath.set(path, directory);
    return directory;
  };
  directoryAt(".");
  for (const file of files) directoryAt(file.directory).files.push(file);

  const directories = [...byPath.values()];
  for (const directory of directories.toReversed()) {
    const { files, children } = directory;
    files.sort(byScore);
    children.sort((left, right) => right.score - left.score || compareText(left.path, right.path));
    directory.fileCount = children.reduce((sum, child) => sum + child.fileCount, files.length);
    directory.score = [...files, ...children].reduce((sum, { score }) => sum + score, 0);
  }
  return directories;
}

/** The file whose purpose is the directory's. */
export function describerOf({ path, files }: Directory): FileFacts | undefined {
  const described = files.filter(({ facts }) => facts.purpose).map(({ facts }) => facts);
  for (const pattern of DESCRIBERS) {
    const found = described.find((facts) => pattern.test(nameOf(facts.path)));
    if (found) return found;
  }
  return described.find((facts) => facts.purpose?.startsWith(`Package ${nameOf(path)} `));
}

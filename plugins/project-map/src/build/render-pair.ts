import type { FileFacts } from "../parse/facts.ts";
import { isDotted } from "../paths.ts";
import { Allowance } from "./allowance.ts";
import { byScore, type Directory } from "./directories.ts";
import type { RankedFile } from "./rank.ts";
import { renderDetail } from "./render-detail.ts";
import { renderIndex } from "./render-index.ts";

/** Small enough to go in one delivery beside the other blocks, on every host. */
const PAIR_TOKENS = 1500;

export interface RenderedPair {
  directory: Directory;
  halves: [index: string, detail: string];
  quoted: FileFacts[];
}

/** Renders each pair when it is first asked for. */
export function pairRenderer(files: RankedFile[]): (directory: Directory) => RenderedPair {
  const rendered = new Map<Directory, RenderedPair>();
  return (directory) => {
    const pair = rendered.get(directory) ?? renderPair(directory, files);
    rendered.set(directory, pair);
    return pair;
  };
}

function renderPair(directory: Directory, files: RankedFile[]): RenderedPair {
  const isRoot = directory.path === ".";
  const room = new Allowance(PAIR_TOKENS, isRoot);
  const isKey = ({ directory, standing, facts }: RankedFile): boolean =>
    directory !== "." && !isDotted(directory) && standing === 1 && Boolean(facts.definitions?.length);
  const index = renderIndex(directory, room);
  const detail = renderDetail(directory, room, isRoot ? files.filter(isKey).sort(byScore) : []);
  return { directory, halves: [`${index.text}\n`, `${detail.text}\n`], quoted: [...index.quoted, ...detail.quoted] };
}

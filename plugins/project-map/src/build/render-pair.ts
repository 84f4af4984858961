import { estimateTokens } from "@cuecard/core";
import type { FileFacts } from "../parse/facts.ts";
import { isDotted } from "../paths.ts";
import { Allowance } from "./allowance.ts";
import { byScore, type Directory } from "./directories.ts";
import type { RankedFile } from "./rank.ts";
import { renderDetail } from "./render-detail.ts";
import { renderIndex } from "./render-index.ts";

/** Small enough to go in one delivery beside the other blocks, on every host. */
const PAIR_TOKENS = 1500;
/** Leaves room in the root's block for its heading, its marker and the line on how to get more. */
const SUMMARY_TOKENS = 480;

export interface RenderedPair {
  directory: Directory;
  halves: [index: string, detail: string];
  /** For the root: the shorter pair that the agent is sent unasked. */
  summary?: string;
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
  if (directory.path !== ".") return renderHalves(directory, new Allowance(PAIR_TOKENS, false), []);
  const keyFiles = files.filter(isKeyFile).sort(byScore);
  const whole = renderHalves(directory, new Allowance(PAIR_TOKENS, true), keyFiles);
  const text = whole.halves.join("");
  if (estimateTokens(text) <= SUMMARY_TOKENS) return { ...whole, summary: text.trim() };
  const short = renderHalves(directory, new Allowance(SUMMARY_TOKENS, true), keyFiles);
  return { ...whole, summary: short.halves.join("").trim() };
}

function isKeyFile({ directory, standing, facts }: RankedFile): boolean {
  return directory !== "." && !isDotted(directory) && standing === 1 && Boolean(facts.definitions?.length);
}

function renderHalves(directory: Directory, room: Allowance, keyFiles: RankedFile[]): RenderedPair {
  const index = renderIndex(directory, room);
  const detail = renderDetail(directory, room, keyFiles);
  return { directory, halves: [`${index.text}\n`, `${detail.text}\n`], quoted: [...index.quoted, ...detail.quoted] };
}

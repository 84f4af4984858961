import { hashText } from "@cuecard/core";
import type { Project } from "../settings.ts";
import { isInFixedPlace, isOpenSpecChange } from "../specs/places.ts";
import type { IndexedSpec, Spec, SpecIndex } from "../specs/spec-index.ts";
import { type Evidence, loadEvidence } from "./evidence.ts";
import { canHaveSpec, isSourceFile } from "./file-names.ts";
import { type Commit, loadHistory } from "./history.ts";
import { createHistoryScorer } from "./score-history.ts";
import { createMentionScorer } from "./score-mentions.ts";
import { createNameScorer } from "./score-names.ts";
import { createWordScorer } from "./score-words.ts";
import { addScore, type Scorer, type Scores } from "./scores.ts";

/** Gives the specs that probably cover a file, the likeliest first. */
export type InferSpecs = (file: string) => Spec[];

// Chosen on the tuning repositories of the spec-inference benchmark.
const MIN_SCORE = 0.59;
/** Signs this strong make a claim even when the file and the spec share no words. */
const STRONG_SIGNS = 0.7;
/** An OpenSpec change is passing work, so a capability that fits a file about as well comes first. */
const CHANGE_SHARE = 0.6;
/** A spec about tests, docs or linting touches many files without saying what any of them should do. */
const UPKEEP_SHARE = 0.2;
const UPKEEP_WORD =
  /^(\d+|add|improve|project|code|unit|git|hooks|gates|standards|test(s|ing)?|coverage|quality|docs|documentation|lint(ing)?|formatting|tooling|ci)$/;
const RUNNER_UP_SHARE = 0.6;
const MAX_SPECS = 3;

/** The specs that inference considers. Those in `owners` stay in, so that accepting some suggestions changes no other. */
interface Candidates {
  byPath: Map<string, IndexedSpec>;
  specs: Spec[];
  hash: string;
}

const candidatesByIndex = new WeakMap<SpecIndex, Candidates>();
const scorers = new WeakMap<Evidence, { commits: Commit[]; signs: Scorer[]; words: Scorer }>();

/**
 * Prepares inference for the specs that make no claims. Where reading their texts takes longer than `limitMs`, it
 * infers nothing this time, and keeps what it has read for the next.
 */
export async function prepareInference(project: Project, index: SpecIndex, limitMs: number): Promise<InferSpecs> {
  const deadline = performance.now() + limitMs;
  const candidates = candidatesByIndex.get(index) ?? selectCandidates(index);
  candidatesByIndex.set(index, candidates);
  const commits = await loadHistory(project, limitMs / 2);
  const evidence = await loadEvidence(project, candidates.specs, candidates.hash, deadline);
  if (!evidence.isComplete) return () => [];

  let prepared = scorers.get(evidence);
  if (prepared?.commits !== commits) {
    const signs = [
      createMentionScorer(project.root, evidence),
      createHistoryScorer(commits, evidence),
      createNameScorer(candidates.specs),
    ];
    prepared = { commits, signs, words: createWordScorer(project.root, evidence) };
    scorers.set(evidence, prepared);
  }
  const { signs, words } = prepared;

  return (file) => {
    if (!canHaveSpec(file) || candidates.byPath.has(file)) return [];
    const likeliest = rankSpecs(file, signs, words);
    const specs = likeliest.flatMap((path) => candidates.byPath.get(path) ?? []);
    return specs.filter(({ hasOwners }) => !hasOwners).map(({ id, path }) => ({ id, path }));
  };
}

function selectCandidates(index: SpecIndex): Candidates {
  const specs = index.specs.filter(({ head, path }) => !head.code && !head.problem && !/template\.\w+$/i.test(path));
  const byPath = new Map(specs.map((spec) => [spec.path, spec]));
  return { byPath, specs, hash: hashText(specs.map(({ id, path }) => `${id} ${path}`).join("\n")) };
}

/** Whether a spec's folder is named for upkeep alone, as `test-coverage` is and `image-quality` is not. */
function isAboutUpkeep(spec: string): boolean {
  const words = (spec.split("/").at(-2) ?? "").split("-");
  return isInFixedPlace(spec) && words.length > 1 && words.every((word) => UPKEEP_WORD.test(word));
}

/** Shared words alone never make a claim. They raise or lower the specs for which there is some other sign. */
function rankSpecs(file: string, signs: Scorer[], words: Scorer): string[] {
  const totals: Scores = new Map();
  for (const scorer of signs) for (const [spec, score] of scorer(file.normalize())) addScore(totals, spec, score);
  if (totals.size === 0) return [];

  const likeness = words(file);
  const scored = [...totals].map(([spec, sum]) => {
    const total = sum * (isSourceFile(file) && isAboutUpkeep(spec) ? UPKEEP_SHARE : 1);
    const factor = likeness.size === 0 ? 1 : 0.55 + 0.75 * (likeness.get(spec) ?? 0);
    return { spec, total, score: total * factor * (isOpenSpecChange(spec) ? CHANGE_SHARE : 1) };
  });
  scored.sort((one, other) => other.score - one.score);
  const floor = (scored[0]?.score ?? 0) * RUNNER_UP_SHARE;
  return scored
    .filter(({ total, score }) => score >= floor && (score >= MIN_SCORE || total >= STRONG_SIGNS))
    .slice(0, MAX_SPECS)
    .map(({ spec }) => spec);
}

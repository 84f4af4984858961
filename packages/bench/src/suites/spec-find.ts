import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, posix } from "node:path";
import { CLI, type Row, run, type Suite, scratchDirectory } from "../measure.ts";
import { chineseTree } from "../spec-find/chinese-tree.ts";
import { englishTree } from "../spec-find/english-tree.ts";
import { plainBm25 } from "../spec-find/plain-bm25.ts";
import type { Question, QuestionSet } from "../spec-find/question.ts";

const TREES = [
  { option: "spec-tree", folder: ".spec", set: englishTree },
  { option: "chinese-spec-tree", folder: "openspec/specs", set: chineseTree },
];

/** `spec find` beside plain BM25. Each option is the path of a checkout; `--questions tuning` asks the other set. */
const suite: Suite = async (options) =>
  TREES.flatMap(({ option, folder, set }) => {
    const checkout = options[option];
    if (checkout) return measure(checkout, folder, set, options.questions === "tuning" ? "tuning" : "heldOut");
    const figure = `not run: give --${option}, a checkout of ${set.repository} at ${set.commit}`;
    return [{ work: `spec find over ${set.repository}`, figure }];
  });

export default suite;

function measure(checkout: string, folder: string, set: QuestionSet, part: "heldOut" | "tuning"): Row[] {
  const root = scratchDirectory();
  cpSync(join(checkout, folder), join(root, folder), { recursive: true });
  writeFileSync(join(root, "cuecard.yaml"), "version: 1\nplugins:\n  spec-pointer:\n");
  const paths = readdirSync(join(root, folder), { recursive: true, encoding: "utf8" })
    .map((path) => `${folder}/${path.replaceAll("\\", "/")}`)
    .filter((path) => path.endsWith("/spec.md"))
    .sort();
  const baseline = plainBm25(new Map(paths.map((path) => [path, readFileSync(join(root, path), "utf8")])));
  const specFind = (question: string): string[] => {
    const output = run([process.execPath, CLI, "spec", "find", question, "--limit", "5", "--json"], { cwd: root });
    return (JSON.parse(output) as { specs: { path: string }[] }).specs.map(({ path }) => path);
  };

  return Object.entries(set[part]).flatMap(([language, questions]) => {
    const lost = questions.find((question) => !paths.some((path) => answers(question, path)));
    if (lost) throw new Error(`${checkout} has no spec ${lost[1]}: check out ${set.commit}.`);
    const [ours, theirs] = [ranksOf(questions, specFind), ranksOf(questions, baseline)];
    return [1, 5].map((top) => {
      const hits = (ranks: number[]): number => ranks.filter((rank) => rank >= 0 && rank < top).length;
      return {
        work: `${language} questions over ${set.repository} (${paths.length} specs), top ${top}`,
        figure: `${hits(ours)} of ${questions.length}; plain BM25 ${hits(theirs)}`,
        target: "ahead of plain BM25",
        met: hits(ours) > hits(theirs),
      };
    });
  });
}

function answers([, ...folders]: Question, path: string): boolean {
  return folders.some((folder) => posix.dirname(path).endsWith(`/${folder}`));
}

/** Where each question's first right answer stands, or -1. */
function ranksOf(questions: Question[], search: (question: string) => string[]): number[] {
  return questions.map((question) => search(question[0]).findIndex((path) => answers(question, path)));
}

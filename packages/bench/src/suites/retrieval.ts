import { basename, resolve } from "node:path";
import { enableMap, runMap } from "../map/project.ts";
import type { Row, Suite } from "../measure.ts";
import { plainBm25 } from "../retrieval/bm25.ts";
import { rewind, type Task } from "../retrieval/tasks.ts";

const DEFAULT_TASKS = 200;
const CUTS = [
  { top: 1, leastLead: 10 },
  { top: 5, leastLead: 5 },
];

/** For each of `CUTS`, the percentage of tasks with an answer that high. */
function hitRates(tasks: Task[], find: (query: string) => string[]): number[] {
  const places = tasks.map(({ query, answers }) => find(query).findIndex((path) => answers.includes(path)));
  return CUTS.map(({ top }) => (100 * places.filter((place) => place >= 0 && place < top).length) / tasks.length);
}

function measure(repository: string, wanted: number): { row: Row; ours: number[]; plain: number[] } {
  const { root, sources, tasks } = rewind(repository, wanted);
  if (tasks.length === 0) throw new Error(`${repository} has no commit that makes a task.`);
  enableMap(root);
  runMap(root, ["init"]);
  // cuecard searches every file, tests and docs too; the baseline is given the source files alone.
  const ours = hitRates(tasks, (query) =>
    runMap<{ files: { path: string }[] }>(root, ["context", "--limit", "5", "--", query]).files.map(({ path }) => path),
  );
  const plain = hitRates(tasks, plainBm25(root, sources));
  const figure = CUTS.map(
    ({ top }, cut) => `top ${top}: ${ours[cut]?.toFixed(1)}% (BM25 ${plain[cut]?.toFixed(1)}%)`,
  ).join(", ");
  return {
    row: { work: `${basename(resolve(repository))}: ${tasks.length} tasks, ${sources.length} source files`, figure },
    ours,
    plain,
  };
}

/** `--history A,B,C,D` takes git repositories with their history; `--tasks N` is how many commits of each are asked. */
const suite: Suite = async ({ history, tasks }) => {
  if (!history) return [{ work: "map context on real history", figure: "not run: give --history PATH,PATH,…" }];
  const results = history.split(",").map((repository) => measure(repository, Number(tasks ?? DEFAULT_TASKS)));
  const averages = CUTS.map(({ top, leastLead }, cut): Row => {
    const mean = (side: "ours" | "plain"): number =>
      results.reduce((sum, result) => sum + (result[side][cut] ?? 0), 0) / results.length;
    const lead = mean("ours") - mean("plain");
    return {
      work: `top ${top}, averaged over ${results.length} repositories`,
      figure: `${mean("ours").toFixed(1)}% against ${mean("plain").toFixed(1)}%: ${lead.toFixed(1)} points ahead`,
      target: `${leastLead} points or more`,
      met: lead >= leastLead,
    };
  });
  return [...results.map(({ row }) => row), ...averages];
};

export default suite;

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { CLI, emptyNode, medians, type Row, run, scratchDirectory } from "../measure.ts";
import { enableMap, runMap } from "./project.ts";

const HOOK = join(dirname(CLI), "cuecard-hook.cjs");
const FILES_A_DIRECTORY = 20;
const MAX_MEMORY_MB = 1500;
const HOOK_LIMIT_MS = 300;

const directoryOf = (index: number): string => {
  const directory = Math.floor(index / FILES_A_DIRECTORY);
  return `packages/area${Math.floor(directory / 50)}/unit${directory}`;
};

/** Small TypeScript files, each of which imports one from another directory. */
function generate(count: number): string {
  const root = scratchDirectory();
  run(["git", "init", "--quiet", root]);
  enableMap(root);
  for (let index = 0; index < count; index++) {
    const other = (index * 7919 + 1) % count;
    const source = `// Handles the orders of kind ${index}.
import { handleOrder${other} } from "../../../${directoryOf(other)}/order${other}.ts";

export interface Order${index} {
  id: string;
  total(): number;
}

export function handleOrder${index}(order: Order${index}, retries: number): number {
  if (retries > 0) return handleOrder${other}(order, retries - 1);
  return order.total();
}
`;
    if (index % FILES_A_DIRECTORY === 0) mkdirSync(join(root, directoryOf(index)), { recursive: true });
    writeFileSync(join(root, directoryOf(index), `order${index}.ts`), source);
  }
  return root;
}

function measureInit(root: string, count: number): { ms: number; peakMb: number } {
  const preload = join(scratchDirectory(), "peak.cjs");
  const record = 'require("node:fs").writeFileSync(`${__filename}.kb`, String(process.resourceUsage().maxRSS))';
  writeFileSync(preload, `process.on("exit", () => ${record});`);
  const start = performance.now();
  const { files } = runMap<{ files: number }>(root, ["init"], ["--require", preload]);
  const ms = performance.now() - start;
  if (files !== count) throw new Error(`map init mapped ${files} of ${count} files.`);
  return { ms, peakMb: Number(readFileSync(`${preload}.kb`, "utf8")) / 1024 };
}

/** How time and memory grow from a quarter of `count` files to all, and what hooks cost at that size. */
export async function measureScale(count: number): Promise<Row[]> {
  const quarter = Math.floor(count / 4);
  const small = measureInit(generate(quarter), quarter);
  const root = generate(count);
  const large = measureInit(root, count);
  const growth = large.ms / small.ms;
  const seconds = (ms: number): string => `${(ms / 1000).toFixed(1)} s`;
  return [
    {
      work: `map init, ${count} generated files against ${quarter}`,
      figure: `${growth.toFixed(1)} times as long (${seconds(large.ms)}, ${seconds(small.ms)})`,
      target: "about 4: under 5",
      met: growth < 5,
    },
    {
      work: `map init, ${count} files: peak memory`,
      figure: `${large.peakMb.toFixed(0)} MB`,
      target: `under ${MAX_MEMORY_MB} MB`,
      met: large.peakMb < MAX_MEMORY_MB,
    },
    ...(await measureHooks(root, count)),
  ];
}

/** A start and four prompts, each checked for what it delivers. */
async function measureHooks(root: string, count: number): Promise<Row[]> {
  const last = count - 1;
  const moves = [
    { name: "start", event: { hook_event_name: "SessionStart", source: "startup" }, expected: /Partial: the top/ },
    { name: "a plain prompt", event: { prompt: "thanks, good plan" }, expected: /^\s*(?:\{\})?\s*$/ },
    { name: "a prompt with a path", event: { prompt: `fix ${directoryOf(0)}/order1.ts` }, expected: /handleOrder1\(/ },
    {
      name: "a prompt with a symbol",
      event: { prompt: `why is handleOrder${last} slow?` },
      expected: new RegExp(`Map of ${directoryOf(last)}/`),
    },
    {
      name: "a prompt that describes work",
      event: { prompt: "The total of an order is wrong after its retries, whatever kind of orders we handle" },
      expected: /Files that may fit this prompt/,
    },
  ];
  const timed = moves.map(({ name, event, expected }) => {
    const send = (round: number): void => {
      const input = JSON.stringify({
        session_id: `bench-${round}`,
        cwd: root,
        hook_event_name: "UserPromptSubmit",
        ...event,
      });
      const output = run([process.execPath, HOOK, "claude-code"], { cwd: root, input });
      if (!expected.test(output)) throw new Error(`The hook's answer to ${name} was: ${output}`);
    };
    return [name, { run: send }];
  });
  const times: Record<string, number> = await medians({ ...Object.fromEntries(timed), empty: emptyNode() }, 21);
  return moves.map(({ name }) => {
    const { [name]: ms = Number.NaN, empty = Number.NaN } = times;
    return {
      work: `hook at ${count} files: ${name}`,
      figure: `${(ms / empty).toFixed(2)} times an empty script (${ms.toFixed(0)} ms)`,
      target: `under ${HOOK_LIMIT_MS} ms`,
      met: ms < HOOK_LIMIT_MS,
    };
  });
}

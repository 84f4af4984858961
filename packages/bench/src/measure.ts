import { spawnSync } from "node:child_process";
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** One line of the report. `met` is left out where a figure has no target. */
export interface Row {
  work: string;
  figure: string;
  target?: string;
  met?: boolean;
}

/** A suite's `options` are the `--name value` pairs given to `npm run bench`. */
export type Suite = (options: Record<string, string | undefined>) => Promise<Row[]>;

export interface Timed {
  /** Untimed set-up before each run. */
  before?(round: number): unknown;
  run(round: number): unknown;
}

/** The built CLI, to be run with Node. */
export const CLI: string = fileURLToPath(new URL("../../../apps/cli/dist/cuecard.cjs", import.meta.url));

// Extra certificates slow every start of Node, which would flatter each ratio.
const { NODE_EXTRA_CA_CERTS: _certificates, ...environment } = process.env;

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "cuecard-bench-")));
process.once("exit", () => removeScratch(10));

/** A map's updater may still add files. Node's own retries would not list a directory again. */
function removeScratch(tries: number): void {
  try {
    rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  } catch (error) {
    if (tries <= 1) throw error;
    removeScratch(tries - 1);
  }
}

/** A directory that is removed when the process ends. */
export const scratchDirectory = (): string => mkdtempSync(join(scratch, "work-"));

/** Runs a program to its end and gives its stdout. Any exit code outside `exitCodes` stops the benchmark. */
export function run(
  argv: string[],
  options: { cwd?: string; input?: string; env?: Record<string, string>; exitCodes?: number[] } = {},
): string {
  const [program = "", ...args] = argv;
  const { cwd, input = "", env, exitCodes = [0] } = options;
  const result = spawnSync(program, args, { cwd, input, env: { ...environment, ...env }, maxBuffer: 2 ** 30 });
  if (!exitCodes.includes(result.status ?? -1)) throw new Error(`${argv.join(" ")}: ${result.error ?? result.stderr}`);
  return result.stdout.toString();
}

/** The baseline: Node on an empty CommonJS script. */
export function emptyNode(): Timed & { argv: string[] } {
  const script = join(scratchDirectory(), "empty.cjs");
  writeFileSync(script, "");
  const argv = [process.execPath, script];
  return { argv, run: () => run(argv) };
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
}

/** The median milliseconds of each piece of work. They take turns, so that a busy moment falls on all alike. */
export async function medians<Name extends string>(
  work: Record<Name, Timed>,
  rounds: number,
  warmUps = 2,
): Promise<Record<Name, number>> {
  const entries = Object.entries<Timed>(work).map(([name, timed]) => ({ name, timed, times: [] as number[] }));
  for (let round = 0; round < warmUps + rounds; round++) {
    for (const { timed, times } of entries) {
      await timed.before?.(round);
      const start = performance.now();
      await timed.run(round);
      if (round >= warmUps) times.push(performance.now() - start);
    }
  }
  return Object.fromEntries(entries.map(({ name, times }) => [name, median(times)])) as Record<Name, number>;
}

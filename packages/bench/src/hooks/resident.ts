import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Row, run } from "../measure.ts";
import type { Repository } from "./repository.ts";
import { claudeCodeWork } from "./work.ts";

const EVENTS = 10_000;
const SAMPLES = 10;
/** The last quarter's memory may be this much above the second quarter's, and still count as level. */
const LEVEL_MARGIN = 1.1;

function findResidents({ root }: Repository): number[] {
  const lines = run(["ps", "-A", "-ww", "-o", "pid=,args="]).split("\n");
  return lines
    .filter((line) => line.includes(" --resident ") && line.includes(root))
    .map((line) => Number.parseInt(line, 10));
}

/** Leaves the repository as a new host process finds it. */
export async function endResidents(repository: Repository): Promise<void> {
  for (const pid of findResidents(repository)) process.kill(pid, "SIGKILL");
  while (findResidents(repository).length > 0) await sleep(5);
  const directory = repository.env.XDG_RUNTIME_DIR ?? "";
  for (const name of readdirSync(directory)) rmSync(join(directory, name), { recursive: true });
}

const toMegabytes = (status: string): number => Number(/VmRSS:\s*(\d+)/.exec(status)?.[1]) / 1024;

/** The resident's memory over 10,000 events of every kind, most of the starts for new conversations. Linux only. */
export async function memoryRows(repository: Repository, transcript: string): Promise<Row[]> {
  await endResidents(repository);
  const work = Object.values(claudeCodeWork(repository, transcript, "-memory"));
  // A governed read is two events with what goes before it, and a post-edit note is three.
  const eventsPerRound = work.length + 3;
  const [pid] = findResidents(repository);
  const samples: number[] = [];
  for (let round = 0; samples.length < SAMPLES; round++) {
    for (const timed of work) {
      if ("before" in timed) timed.before(round);
      timed.run(round);
    }
    const isDue = (round + 1) * eventsPerRound >= ((samples.length + 1) * EVENTS) / SAMPLES;
    if (isDue) samples.push(toMegabytes(readFileSync(`/proc/${pid}/status`, "utf8")));
  }
  const empty = toMegabytes(run([process.execPath, "-p", 'require("fs").readFileSync("/proc/self/status", "utf8")']));
  const ratio = (samples.at(-1) ?? Number.NaN) / empty;
  const isLevel = Math.max(...samples.slice(-3)) <= Math.max(...samples.slice(2, 5)) * LEVEL_MARGIN;
  const course = samples.map((sample) => sample.toFixed(0)).join(", ");
  const figure = `${ratio.toFixed(2)} × (each 1,000: ${course} MB; empty ${empty.toFixed(0)} MB)`;
  return [
    { work: "the resident's memory after 10,000 events", figure, target: "level, 3 ×", met: isLevel && ratio <= 3 },
  ];
}

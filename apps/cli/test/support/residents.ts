import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { DIST, type Sandbox } from "./sandbox.ts";

/** The process ids of the residents that run for a sandbox. */
export function residentsOf(box: Sandbox): number[] {
  const lines = execFileSync("ps", ["-A", "-ww", "-o", "pid=,args="], { encoding: "utf8" }).split("\n");
  return lines
    .filter((line) => line.includes(" --resident ") && line.includes(box.base))
    .map((line) => Number.parseInt(line, 10));
}

export async function expectResidents(box: Sandbox, count: number) {
  await expect.poll(() => residentsOf(box).length, { timeout: 90_000 }).toBe(count);
}

/** Sends a signal to a sandbox's residents, and gives how many there were. */
export function signalResidents(box: Sandbox, signal: NodeJS.Signals): number {
  return residentsOf(box).filter((pid) => trySignal(pid, signal)).length;
}

/** False if the process has already ended. */
export function trySignal(pid: number, signal: NodeJS.Signals): boolean {
  try {
    return process.kill(pid, signal);
  } catch {
    return false;
  }
}

/** A copy of the built package that a test may damage or replace. */
export function copyInstallation(box: Sandbox): string {
  const dist = join(box.base, "installed");
  cpSync(DIST, dist, { recursive: true, filter: (path) => !path.endsWith("kit") });
  return dist;
}

// Hooks and the background updater talk through three files: a request, a claim, and the last failure.

import { rmSync } from "node:fs";
import type { Diagnostic } from "@cuecard/core";
import { isProcessRunning, measureAge, readCache, withLock, writeCache, writeFileAtomic } from "@cuecard/files";
import { readIfPossible } from "../disk.ts";
import { type Layout, STORE_VERSION } from "./layout.ts";

/** How long an updater has to start and put its process id in the claim. */
const START_MS = 20_000;
/** After this long, a live process with the claim's id is taken to be some other one. */
const LONGEST_RUN_MS = 900_000;

/** `unanswered` is a claim made for an updater that never started. */
export type Claim = "none" | "starting" | "running" | "unanswered";

const requestPath = (layout: Layout): string => `${layout.store}/update-request`;
const claimPath = (layout: Layout): string => `${layout.store}/update-claim`;
const failurePath = (layout: Layout): string => `${layout.store}/update-failure.json`;

export function writeRequest(layout: Layout): void {
  writeFileAtomic(requestPath(layout), "");
}

export function measureRequestAge(layout: Layout): number | undefined {
  return measureAge(requestPath(layout));
}

export function removeRequest(layout: Layout): void {
  rmSync(requestPath(layout), { force: true });
}

export function readClaim(layout: Layout): Claim {
  const age = measureAge(claimPath(layout));
  if (age === undefined) return "none";
  const pid = readClaimant(layout);
  if (!(pid > 0)) return age < START_MS ? "starting" : "unanswered";
  return age < LONGEST_RUN_MS && isProcessRunning(pid) ? "running" : "none";
}

/** The process id in the claim. It is not above 0 where there is none. */
export function readClaimant(layout: Layout): number {
  return Number(readIfPossible(claimPath(layout)));
}

export function isUpdating(layout: Layout): boolean {
  const claim = readClaim(layout);
  return claim === "starting" || claim === "running";
}

/** With no `pid`, the claim is for an updater that is about to be started. */
export function writeClaim(layout: Layout, pid?: number): void {
  writeFileAtomic(claimPath(layout), String(pid ?? ""));
}

export function removeClaim(layout: Layout): void {
  rmSync(claimPath(layout), { force: true });
}

/** Runs `decide` while no other process looks at the claim in order to take it. */
export function withClaimLock<Result>(layout: Layout, waitMs: number, decide: () => Result): Promise<Result> {
  return withLock(`${claimPath(layout)}.lock`, decide, { waitMs });
}

export function writeFailure(layout: Layout, cause: Pick<Diagnostic, "message" | "fix">): void {
  const message = `The project map could not be updated in the background. ${cause.message}`;
  const diagnostic = { severity: "warning", code: "map_update_failed", message, fix: cause.fix };
  writeCache(failurePath(layout), STORE_VERSION, diagnostic);
}

export function readFailure(layout: Layout): { diagnostic: Diagnostic; ageMs: number } | undefined {
  const diagnostic = readCache<Diagnostic>(failurePath(layout), STORE_VERSION);
  return diagnostic && { diagnostic, ageMs: measureAge(failurePath(layout)) ?? 0 };
}

export function clearFailure(layout: Layout): void {
  rmSync(failurePath(layout), { force: true });
}

import type { FullCommandContext, FullContext, FullProjectContext } from "@cuecard/core";

export interface SpecPointerOptions {
  gate: "once" | "per-spec" | "off";
  stop: "warn" | "block" | "off";
  roots: string[];
  owners: Record<string, string | string[]>;
  infer?: boolean | undefined;
  maxOwners: number;
  uncovered: boolean;
  base?: string | undefined;
  worktrees?: string | undefined;
}

/** What it takes to find a project's specs. */
export type Project = Pick<FullProjectContext<SpecPointerOptions>, "root" | "options" | "env" | "cacheDirectory">;
export type HookContext = FullContext<SpecPointerOptions>;
export type CliContext = FullCommandContext<SpecPointerOptions>;

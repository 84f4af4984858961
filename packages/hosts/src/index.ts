import type { Host } from "@cuecard/core";
import { claudeCode } from "./claude-code/host.ts";
import { codex } from "./codex/host.ts";
import { gemini } from "./gemini/host.ts";
import { opencode } from "./opencode/host.ts";
import { pi } from "./pi/host.ts";

/** What each supported host can do. The engine, `doctor` and the docs all read this table. */
export const HOSTS: readonly Host[] = [claudeCode, codex, gemini, opencode, pi];

import type { Host } from "@cuecard/core";
import { definition as claudeCode } from "./claude-code/definition.ts";
import { definition as cline } from "./cline/definition.ts";
import { definition as codex } from "./codex/definition.ts";
import { definition as copilot } from "./copilot/definition.ts";
import { definition as cursor } from "./cursor/definition.ts";
import type { HostDefinition } from "./definition.ts";
import { definition as gemini } from "./gemini/definition.ts";
import { definition as kilo } from "./kilo/definition.ts";
import { definition as opencode } from "./opencode/definition.ts";
import { definition as pi } from "./pi/definition.ts";
import { definition as qwenCode } from "./qwen-code/definition.ts";

/** The built-in hosts. A command that is given no host, in a project that has none installed, speaks for the first. */
export const HOST_DEFINITIONS: readonly HostDefinition[] = [
  claudeCode,
  codex,
  gemini,
  opencode,
  pi,
  copilot,
  cursor,
  kilo,
  qwenCode,
  cline,
];

/** What each built-in host can do. */
export const HOSTS: readonly Host[] = HOST_DEFINITIONS.map(({ capabilities }) => capabilities);

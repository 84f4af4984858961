import { claudeCode } from "./claude-code.ts";
import { cline } from "./cline.ts";
import { codex } from "./codex.ts";
import { copilot } from "./copilot.ts";
import { gemini } from "./gemini.ts";
import { kilo } from "./kilo.ts";
import { opencode } from "./opencode.ts";
import { pi } from "./pi.ts";
import { qwenCode } from "./qwen-code.ts";

export const drivers = {
  "claude-code": claudeCode,
  codex,
  gemini,
  opencode,
  pi,
  copilot,
  kilo,
  "qwen-code": qwenCode,
  cline,
};

export type HostId = keyof typeof drivers;

import type { Host } from "@cuecard/core";
import { opencode } from "../opencode/host.ts";

const SETTINGS_FILES = ["kilo.jsonc", "kilo.json", "opencode.jsonc", "opencode.json"];

/** Kilo CLI is built on OpenCode, and can do all that it can. */
export const kilo: Host = {
  ...opencode,
  id: "kilo",
  title: "Kilo CLI",
  background: "Run a long command with the background_process tool.",
  instructionLoaders: [
    { files: ["AGENTS.md"], on: ["start"] },
    { files: ["CLAUDE.md"], on: ["start"], unless: ["AGENTS.md"] },
    { files: ["AGENTS.md", "CLAUDE.md"], on: ["read"], firstOnly: true },
    {
      files: [],
      on: ["start"],
      setting: {
        key: "instructions",
        files: ["", ".kilo/", "~/.config/kilo/"].flatMap((folder) => SETTINGS_FILES.map((name) => folder + name)),
      },
    },
  ],
  hookFiles: [".kilo/plugins/cuecard.js"],
  launch: ["kilo", "--prompt"],
};

import type { Host } from "@cuecard/core";
import { listInstructionLoaders, opencode } from "../opencode/host.ts";

const SETTINGS_FILES = ["kilo.jsonc", "kilo.json", "opencode.jsonc", "opencode.json"];

/** Kilo CLI is built on OpenCode, and can do all that it can. */
export const kilo: Host = {
  ...opencode,
  id: "kilo",
  title: "Kilo CLI",
  background: "Run a long command with the background_process tool.",
  instructionLoaders: listInstructionLoaders(
    ["", ".kilo/", "~/.config/kilo/"].flatMap((folder) => SETTINGS_FILES.map((name) => folder + name)),
  ),
  hookFiles: [".kilo/plugins/cuecard.js"],
  launch: ["kilo", "--prompt"],
};

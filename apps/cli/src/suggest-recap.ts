import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Diagnostic } from "@cuecard/core";
import { decodeText } from "@cuecard/files";
import { CONFIG_FILE, LOCAL_CONFIG_FILE, type Project } from "@cuecard/runtime";

/** Suggests the recap to a config that was written without it. One that says `recap: false` has decided. */
export function suggestRecap(project: Project): Diagnostic[] {
  const { enabled, plugins, problems } = project.config;
  if (!enabled || problems.length > 0 || plugins.some(({ name }) => name === "recap")) return [];
  const paths = [CONFIG_FILE, LOCAL_CONFIG_FILE].map((file) => join(project.root, file)).filter(existsSync);
  if (paths.some((path) => /\brecap["']?\s*:/.test(decodeText(readFileSync(path))))) return [];
  const message = "The recap plugin is off. It brings back what you said and where the work stood after a compaction.";
  const fix = "Run `cuecard add recap`, which stores your prompts in .cuecard/, or write `recap: false` to decline.";
  return [{ severity: "info", code: "plugin_suggested", message, target: "plugins.recap", fix }];
}

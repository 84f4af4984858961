import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { SCHEMA_FILE } from "./config-schema.ts";

function hasSpecKit(root: string): boolean {
  const specs = join(root, "specs");
  return (
    statSync(specs, { throwIfNoEntry: false })?.isDirectory() === true &&
    readdirSync(specs).some((name) => /^\d{3,}-/.test(name))
  );
}

/** A first cuecard.yaml, for what the repository has. */
export function starterConfig(root: string): string {
  const has = (path: string): boolean => existsSync(join(root, path));
  const hasSpecs = has(".spec") || has(".kiro/specs") || has("openspec") || hasSpecKit(root);
  const lines = [
    `# yaml-language-server: $schema=${SCHEMA_FILE}`,
    "# What coding agents are told in this repository. See it with: cuecard preview",
    "version: 1",
    "",
    "# Listed means on. Personal changes go in cuecard.local.yaml.",
    "plugins:",
    "  todos: # a task list that outlives compaction",
    "  recap: # what you said and where the work stood, after a compaction; stores your prompts in .cuecard/",
    "  plan-mode: # cuecard plan on: agents may look, and change nothing",
    "  protected-paths: # a write here stops for your decision (.gitignore syntax)",
    '    paths: [".env", ".env.*", "!.env.example", "!.env.sample", "!.env.template"]',
    "  background-work: # which background commands still run",
    "  rules: # AGENTS.md, CLAUDE.md and other tools' rules, on every host",
    hasSpecs && "  spec-pointer: # which spec governs the file in hand",
    "  project-map: # a map of the code, once you run: cuecard map init",
    has("openspec") && "  openspec: # the OpenSpec change in progress",
    "",
    "# Facts of your own, sent once and restored after a compaction:",
    "# blocks:",
    '#   - { name: Release freeze, content: "No dependency upgrades until the 4.0 tag." }',
    "#   - { name: On call, file: docs/on-call.md }",
  ];
  return `${lines.filter((line) => line !== false).join("\n")}\n`;
}

import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Environment } from "@cuecard/core";
import { LOCAL_CONFIG_FILE, userConfigFile } from "@cuecard/runtime";
import { SCHEMA_FILE } from "./config-schema.ts";

function hasSpecKit(root: string): boolean {
  const specs = join(root, "specs");
  return (
    statSync(specs, { throwIfNoEntry: false })?.isDirectory() === true &&
    readdirSync(specs).some((name) => /^\d{3,}-/.test(name))
  );
}

const COMMON_PLUGINS = [
  "  todos: # a task list that outlives compaction",
  "  recap: # what you said and where the work stood, after a compaction; stores your prompts in .cuecard/",
  "  plan-mode: # cuecard plan on: agents may look, and change nothing",
  "  protected-paths: # a write here stops for your decision (.gitignore syntax)",
  "    generated: true # so does a hand edit of a lock file or a generated file",
  "    paths:",
  '      - "/.env"',
  '      - { pattern: ".env", read: ask, untrackedOnly: true } # secrets: a read stops too',
  '      - { pattern: ".env.*", read: ask, untrackedOnly: true }',
  '      - "!.env.example"',
  '      - "!.env.sample"',
  '      - "!.env.template"',
  "  command-rules: # stop or explain commands, by the programs that they run",
  "    presets: [destructive] # ask before work would be lost, as by git reset --hard",
  "  background-work: # which background commands still run",
  "  rules: # AGENTS.md, CLAUDE.md and other tools' rules, on every host",
];

const EXAMPLE_BLOCKS = ["", "# Facts of your own, sent once and restored after a compaction:", "# blocks:"];

/** A first config of the user's own, which holds in every repository. */
export function starterUserConfig(): string {
  const lines = [
    "# What coding agents are told in every repository. See it with: cuecard preview",
    "version: 1",
    "",
    "# Listed means on. A project's config adds to this, and cannot loosen its guards.",
    "plugins:",
    ...COMMON_PLUGINS.map((line) => line.replace(".cuecard/", "the clone")),
    "  project-map: # a map of the code, and the files that fit each prompt",
    ...EXAMPLE_BLOCKS,
    '#   - { name: Commits, content: "Never push. I review each commit first." }',
  ];
  return `${lines.join("\n")}\n`;
}

/** A first cuecard.local.yaml. Its lists would replace those of the user's own config, so beside one it is empty. */
export function starterLocalConfig(root: string, env: Environment): string {
  if (existsSync(userConfigFile(env))) return "# Changes to your own config, for this clone.\nversion: 1\n";
  return starterConfig(root).replace(` Personal changes go in ${LOCAL_CONFIG_FILE}.`, "");
}

/** A first cuecard.yaml, for what the repository has. */
export function starterConfig(root: string): string {
  const has = (path: string): boolean => existsSync(join(root, path));
  const hasSpecs = has(".spec") || has(".kiro/specs") || has("openspec") || has(".specify") || hasSpecKit(root);
  const lines = [
    `# yaml-language-server: $schema=${SCHEMA_FILE}`,
    "# What coding agents are told in this repository. See it with: cuecard preview",
    "version: 1",
    "",
    "# Listed means on. Personal changes go in cuecard.local.yaml.",
    "plugins:",
    ...COMMON_PLUGINS,
    hasSpecs && "  spec-pointer: # which spec governs the file in hand",
    "  project-map: # a map of the code, and the files that fit each prompt",
    has("openspec") && "  openspec: # the OpenSpec change in progress",
    ...EXAMPLE_BLOCKS,
    '#   - { name: Release freeze, content: "No dependency upgrades until the 4.0 tag." }',
    "#   - { name: On call, file: docs/on-call.md }",
  ];
  return `${lines.filter((line) => line !== false).join("\n")}\n`;
}

import { type Engine, openProject } from "@cuecard/engine";
import { HOSTS } from "@cuecard/hosts";
import backgroundWork from "@cuecard/plugin-background-work";
import commandRules from "@cuecard/plugin-command-rules";
import openspec from "@cuecard/plugin-openspec";
import planMode from "@cuecard/plugin-plan-mode";
import projectMap from "@cuecard/plugin-project-map";
import protectedPaths from "@cuecard/plugin-protected-paths";
import recap from "@cuecard/plugin-recap";
import rules from "@cuecard/plugin-rules";
import specPointer from "@cuecard/plugin-spec-pointer";
import todos from "@cuecard/plugin-todos";

const PLUGINS = [
  backgroundWork,
  commandRules,
  openspec,
  planMode,
  projectMap,
  protectedPaths,
  recap,
  rules,
  specPointer,
  todos,
];

/** The engine as Claude Code's hooks have it. The project's config says which of the built-in plugins are on. */
export function openEngine(root: string, home: string): Engine {
  const host = HOSTS.find(({ id }) => id === "claude-code") ?? {};
  // With no programs on PATH, the map's background update cannot start. The replay changes no file, so it needs none.
  return openProject(root, { plugins: PLUGINS, host, cli: "cuecard", env: { HOME: home, PATH: home } });
}

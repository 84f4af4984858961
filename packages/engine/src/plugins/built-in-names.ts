/** The names that stand for `@cuecard/plugin-NAME` in config, and never for a stranger's package of that name. */
export const BUILT_IN_PLUGINS: readonly string[] = [
  "todos",
  "plan-mode",
  "protected-paths",
  "background-work",
  "rules",
  "spec-pointer",
  "project-map",
  "openspec",
  "command-rules",
  "recap",
];

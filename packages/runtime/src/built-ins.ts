/** Each built-in plugin's module, loaded only for an event that it has work in. */
export const builtIns: Record<string, () => Promise<unknown>> = {
  todos: () => import("@cuecard/plugin-todos"),
  "plan-mode": () => import("@cuecard/plugin-plan-mode"),
  "protected-paths": () => import("@cuecard/plugin-protected-paths"),
  "background-work": () => import("@cuecard/plugin-background-work"),
  rules: () => import("@cuecard/plugin-rules"),
  "spec-pointer": () => import("@cuecard/plugin-spec-pointer"),
  "project-map": () => import("@cuecard/plugin-project-map"),
  openspec: () => import("@cuecard/plugin-openspec"),
  "command-rules": () => import("@cuecard/plugin-command-rules"),
  recap: () => import("@cuecard/plugin-recap"),
};

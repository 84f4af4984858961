export { builtIns } from "./built-ins.ts";
export { findOnPath } from "./cli-words.ts";
export type { Installation } from "./installation.ts";
export { lastSeen } from "./last-seen.ts";
export { openInstalled } from "./open-project.ts";
export { toolsOf } from "./tools.ts";

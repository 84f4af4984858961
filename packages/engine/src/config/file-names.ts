export const CONFIG_FILE = "cuecard.yaml";
export const LOCAL_CONFIG_FILE = "cuecard.local.yaml";

/** Weakest first. */
export const ANCHORS = ["none", "user", "local", "project"] as const;

/** The file that turns cuecard on in a project: its cuecard.yaml, else its local config, else the user's own config. */
export type Anchor = (typeof ANCHORS)[number];

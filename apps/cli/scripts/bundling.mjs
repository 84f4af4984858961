// What the build's scripts share.
import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";

/** The options for a bundle of the workspace's source. */
export const FROM_SOURCE = {
  bundle: true,
  platform: "node",
  target: "node20",
  conditions: ["@cuecard/source"],
  mainFields: ["module", "main"],
};

/** Renamed into place, since a hook may be running the file. */
export function writeInPlace(path, content, options) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.${process.pid}`, content, options);
  renameSync(`${path}.${process.pid}`, path);
}

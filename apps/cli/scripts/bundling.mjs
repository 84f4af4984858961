// What the build's scripts share.
import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";

/** esbuild's options for a bundle of the workspace's source. */
export const FROM_SOURCE = {
  bundle: true,
  platform: "node",
  target: "node20",
  conditions: ["@cuecard/source"],
  mainFields: ["module", "main"],
};

/** esbuild leaves regular expressions as written, and one wide character would double the source's size in V8. */
export const inAscii = (text) =>
  text.replace(/[\u0080-\uffff]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);

/** Renamed into place, since a hook may be running the file. */
export function writeInPlace(path, content, options) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.${process.pid}`, content, options);
  renameSync(`${path}.${process.pid}`, path);
}

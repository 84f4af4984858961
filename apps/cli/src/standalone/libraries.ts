import { asciiJson } from "@cuecard/core/internal";

// Node scans a whole file at every event, and passes over a comment several times faster than over code or a string.
// So a built file keeps each large library on a comment line at its end, and reads that line when it needs it.

const markOf = (name: string): string => `\n//library ${name} `;

/** In ASCII, since one wide character would double the size of the whole file in V8. */
export const libraryLine = (name: string, source: string): string => markOf(name) + asciiJson(source);

/** A CommonJS module that runs the source on that line. It goes by no offset, since git may change the line ends. */
export const libraryLoader = (name: string): string => `
const bytes = require("node:fs").readFileSync(__filename);
const mark = ${JSON.stringify(markOf(name))};
const start = bytes.lastIndexOf(mark) + mark.length;
const source = JSON.parse(bytes.toString("latin1", start, bytes.indexOf("\\n", start)));
new Function("module", "exports", "require", source)(module, exports, require);`;

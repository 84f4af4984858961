import { closeSync, openSync, readSync, statSync } from "node:fs";
import { decodeText } from "@cuecard/files";

/** Enough for a licence that stands above the notice. */
const HEADER_BYTES = 4096;

/** Blank space, a line that only opens a file, or a comment in any common language. */
const HEADER_PART =
  /\s+|<\?(?:php|xml[^>]*>)|---\n|["']use \w+["'];?|\/\*[\s\S]*?(?:\*\/|$)|<!--[\s\S]*?(?:-->|$)|"""[\s\S]*?(?:"""|$)|(?:\/\/|#|--|;|%|').*/gy;
const PROSE_HEADER_PART = /\s+|---\n[\s\S]*?\n---\n|<!--[\s\S]*?(?:-->|$)/gy;

const MARK = /(^|\s)@generated\b|<auto-?generated/i;
const GENERATED = /\b(auto-?)?generated\b/i;
const STATEMENT =
  /^\W*(this (file|code|module|class|document) (is|was|has been) )(auto(matically)?[- ]?)generated\b|^\W*auto(matically)?[- ]?generated (file|code|by|from|with)\b/i;
const WARNING =
  /\b(do not|don't|never|should not be|must not be|not be manually) (\w+ )?(edit|modif|change)|will be (overwritten|lost)/i;
const INVITATION =
  /\b(safe to|feel free to|you (can|may|should)|please) (\w+ )?(edit|modify|adjust|change|customi[sz]e)/i;

/** The line of a file's opening comments that says that it is generated, if any. */
export function readGeneratedNotice(path: string): string | undefined {
  const start = readStart(path);
  if (!/generated/i.test(start)) return undefined;
  // In Markdown and plain text, `#` starts a heading and not a comment.
  const parts = start.match(/\.(mdx?|markdown|rst)$/i.test(path) ? PROSE_HEADER_PART : HEADER_PART) ?? [];
  const lines = parts.join("").split("\n");
  const notice = lines.find((line, index) => {
    if (MARK.test(line)) return true;
    if (!GENERATED.test(line)) return false;
    const nearby = lines.slice(Math.max(0, index - 2), index + 4).join(" ");
    // A generator's own header may quote the notice that it writes.
    const isQuoted = /["`][^"`]*generated[^"`]*["`]/i.test(line.replaceAll('"""', ""));
    return !isQuoted && (WARNING.test(nearby) || (STATEMENT.test(line) && !INVITATION.test(nearby)));
  });
  return notice?.replace(/^[\s/*#;%'"!<-]+|[\s*/>.-]+$/g, "");
}

function readStart(path: string): string {
  let descriptor: number | undefined;
  try {
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return "";
    descriptor = openSync(path, "r");
    const bytes = Buffer.alloc(HEADER_BYTES);
    return decodeText(bytes.subarray(0, readSync(descriptor, bytes)));
  } catch {
    return "";
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

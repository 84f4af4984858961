import type { Language } from "./languages.ts";

const COMPONENT = /\.(?:vue|svelte)$/i;
// Comments come first, so that a script inside one is passed over. An attribute's value may hold a `>`.
const COMMENT_OR_SCRIPT =
  /<!--[\s\S]*?(?:-->|$)|(<script(?=[\s>])(?:"[^"]*"|'[^']*'|[^"'>]){0,2000}?(?<!\/)>)([\s\S]*?)(?:<\/script\s*>|$)/gi;
const NOT_CODE = /\btype\s*=\s*["']?[\w/+-]*(?:json|template|importmap)/i;

/** The scripts of a Vue or Svelte component as one text, with every line in its place. Undefined for other files. */
export function extractScripts(path: string, source: string): { text: string; language: Language } | undefined {
  if (!COMPONENT.test(path)) return undefined;
  let text = "";
  let language: Language = "javascript";
  let copiedTo = 0;
  for (const { 1: tag, 2: script = "", index } of source.matchAll(COMMENT_OR_SCRIPT)) {
    if (!tag || NOT_CODE.test(tag)) continue;
    const start = index + tag.length;
    text += source.slice(copiedTo, start).replace(/[^\n]+/g, "") + script;
    copiedTo = start + script.length;
    const declared = /\blang\s*=\s*["']?(tsx|ts|typescript)\b/i.exec(tag)?.[1]?.toLowerCase();
    if (declared) language = declared === "tsx" ? "tsx" : "typescript";
  }
  return { text, language };
}

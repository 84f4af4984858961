import { hashText } from "@cuecard/core";
import { stampOf } from "@cuecard/files";
import { inspect, readIfPossible } from "../disk.ts";
import { nameOf, stemOf } from "../paths.ts";
import { collectKeys } from "../search/fields.ts";
import { countIdentifiers } from "../search/terms.ts";
import { extractScripts } from "./components.ts";
import type { FileFacts, SkipReason } from "./facts.ts";
import { type Language, languageOf } from "./languages.ts";
import { packMentions, packNumbers } from "./mentions.ts";
import { outlineOf } from "./outline.ts";
import { describeDocument, leadingPurpose, namesakePurpose } from "./purpose.ts";
import { isBinary, MAX_FILE_BYTES, MAX_INCLUDED_BYTES, skipByName, skipByText } from "./skip.ts";

/** Past this, a file that is not code is data, and more of its words say nothing new. */
const MAX_DATA_CHARACTERS = 200_000;

/** A file to be read. `isIncluded` is set where a `!` pattern in `exclude` names it, so that it is not skipped. */
export type Unread = Pick<FileFacts, "path" | "isIncluded">;

export interface ReadFile {
  facts: FileFacts;
  /** For the search index, packed by `packNumbers`. Left out for a file that was skipped. */
  keys?: string;
}

export async function readFacts(root: string, unread: Unread): Promise<ReadFile> {
  const { path } = unread;
  // Stamped before it is read, so that an edit in between shows as a change next time.
  const stamp = stampOf(`${root}/${path}`);
  const { text, skipped } = unread.isIncluded ? readIncluded(`${root}/${path}`) : readUnlessSkipped(root, path);
  const known = { ...unread, stamp, ...(text !== undefined && { hash: hashText(text) }) };
  if (text === undefined || skipped) return { facts: { ...known, skipped: skipped ?? "unreadable" } };

  const code = extractScripts(path, text);
  const language = code?.language ?? languageOf(path, text);
  const identifiers = countFileIdentifiers(text, language !== undefined);
  const described: Partial<FileFacts> = language
    ? { ...(await describeCode(path, code?.text ?? text, language)), mentions: packMentions(identifiers.keys()) }
    : describeDocument(nameOf(path), text);
  const signatures = described.definitions?.map(({ signature }) => signature);
  const outline = [path, described.purpose, signatures, described.imports];
  const facts = { ...known, ...described, outlineHash: hashText(outline.join("\n")) };
  return { facts, keys: packNumbers(collectKeys(facts, identifiers)) };
}

export function countFileIdentifiers(text: string, isCode: boolean): Map<string, number> {
  return countIdentifiers(isCode ? text : text.slice(0, MAX_DATA_CHARACTERS));
}

interface Content {
  text?: string | undefined;
  skipped?: SkipReason | undefined;
}

function readUnlessSkipped(root: string, path: string): Content {
  const stats = inspect(`${root}/${path}`);
  if (stats?.isSymbolicLink()) return { skipped: "symlink" };
  if (stats?.isDirectory()) return { skipped: "submodule" };
  const unopened = skipByName(path) ?? (stats && stats.size > MAX_FILE_BYTES ? "large" : undefined);
  if (unopened) return { skipped: unopened };
  const text = readIfPossible(`${root}/${path}`);
  return { text, skipped: text === undefined ? undefined : skipByText(text, languageOf(path, text) !== undefined) };
}

/** What is not text, or is a link, goes by its name alone. */
function readIncluded(file: string): Content {
  const text = inspect(file)?.isFile() ? (readIfPossible(file, MAX_INCLUDED_BYTES) ?? "") : "";
  return { text: isBinary(text) ? "" : text };
}

async function describeCode(path: string, text: string, language: Language): Promise<Partial<FileFacts>> {
  const { definitions, imports, hasSyntaxErrors } = await outlineOf(text, language);
  const name = stemOf(nameOf(path));
  const purpose = leadingPurpose(text, language, definitions) ?? namesakePurpose(name, text, definitions);
  const facts = { definitions, imports, ...(purpose && { purpose }), ...(hasSyntaxErrors && { hasSyntaxErrors }) };
  // V8 keeps a whole file alive for each slice of it. A copy lets the text go.
  return JSON.parse(JSON.stringify(facts)) as typeof facts;
}

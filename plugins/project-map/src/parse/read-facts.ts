import { hashText } from "@cuecard/core";
import { inspect, readIfPossible } from "../disk.ts";
import { nameOf, stemOf } from "../paths.ts";
import type { FileFacts } from "./facts.ts";
import { stampFrom } from "./fingerprint.ts";
import { type Language, languageOf } from "./languages.ts";
import { packMentions } from "./mentions.ts";
import { outlineOf } from "./outline.ts";
import { describeDocument, leadingPurpose, namesakePurpose } from "./purpose.ts";
import { MAX_FILE_BYTES, skipByName, skipByText } from "./skip.ts";

export async function readFacts(root: string, path: string): Promise<FileFacts> {
  // Stamped before it is read, so that an edit in between shows as a change next time.
  const stats = inspect(`${root}/${path}`);
  const stamp = stampFrom(stats);
  if (stats?.isSymbolicLink()) return { path, stamp, skipped: "symlink" };
  if (stats?.isDirectory()) return { path, stamp, skipped: "submodule" };
  const unopened = skipByName(path) ?? (stats && stats.size > MAX_FILE_BYTES ? "large" : undefined);
  if (unopened) return { path, stamp, skipped: unopened };

  const text = readIfPossible(`${root}/${path}`);
  if (text === undefined) return { path, stamp, skipped: "unreadable" };
  const language = languageOf(path, text);
  const skipped = skipByText(text, language !== undefined);
  if (skipped) return { path, stamp, skipped };

  const described: Partial<FileFacts> = language
    ? await describeCode(path, text, language)
    : describeDocument(nameOf(path), text);
  const outline = [
    path,
    described.purpose,
    described.definitions?.map(({ signature }) => signature),
    described.imports,
  ];
  return { path, stamp, hash: hashText(text), ...described, outlineHash: hashText(outline.join("\n")) };
}

async function describeCode(path: string, text: string, language: Language): Promise<Partial<FileFacts>> {
  const { definitions, imports, hasSyntaxErrors } = await outlineOf(text, language);
  const purpose = leadingPurpose(text, language) ?? namesakePurpose(stemOf(nameOf(path)), text, definitions);
  const facts = { definitions, imports, ...(purpose && { purpose }), ...(hasSyntaxErrors && { hasSyntaxErrors }) };
  // V8 keeps a whole file alive for each slice of it. A copy lets the text go.
  return { ...(JSON.parse(JSON.stringify(facts)) as typeof facts), mentions: packMentions(text) };
}

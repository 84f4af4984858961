import { isRecord, oneLine } from "@cuecard/core";
import type { Definition, FileFacts } from "./facts.ts";
import type { Language } from "./languages.ts";
import { isGarbled, isWrongPurpose } from "./wrong-purposes.ts";

const MAX_PURPOSE_LENGTH = 140;
const HEAD_LENGTH = 6000;

const PREAMBLE = /\s+|#!(?!\[).*|<\?php|["']use \w+["'];?|declare\s*\(.*\);|#pragma once|#ifndef (\w+)\s+#define \1\b/y;
const SLASH_COMMENT = /\/\*[\s\S]*?\*\/|(?:[ \t]*\/\/.*\n?)+/y;
const HASH_COMMENT = /(?:[ \t]*#.*\n?)+|[ru]?"""[\s\S]*?"""|[ru]?'''[\s\S]*?'''|=begin[\s\S]*?=end/y;
const LEGAL =
  /copyright|\(c\) |©|\bspdx-|all rights reserved|\blicen[cs]ed (?:under|to)|\b(?:mit|bsd|apache|public) licen[cs]e|@license|licen[cs]e file|this file is part of/i;
const LEGAL_SMALL_PRINT =
  /licen[cs]|warrant|liab|redistribut|permi(?:ssion|tted)|notice|conditions|restrict|proprietary|confidential|author|contribut|written by|^\s*(?:\d\.|https?:)/i;
/** A README's row of translations, or its menu. */
const ONLY_LINKS = /^(?:\[[^\]]*\]\([^)]*\)[ |·•]*)+$/;
/** From such a heading on, a README says how to do things, and no longer what its subject is. */
const PRACTICAL_HEADING =
  /^#{2,} +(?:install(?:ation|ing)?|usage|getting started|quick ?start|requirements|prerequisites|contributing|licen[cs]e) *$/im;
/** A centred tagline. A paragraph with a link or an image is a menu or a row of badges. */
const HTML_PARAGRAPH = /<p\b[^<>]*>((?:[^<]|<\/?(?:br|b|i|em|strong)\b[^<>]*>)*)<\/p>/g;
const DIRECTIVE =
  /^(?:@|<reference|-\*-|(?:en)?coding[:=]|eslint|biome-ignore|prettier-|tslint|jshint|global |istanbul |go:|\+build|frozen_string|typed:|rubocop:|pylint:|mypy:|ruff:|flake8:|pyright:|noqa|type:|shellcheck |vim?:|#?region\b|todo\b|fixme\b|https?:|:\w+:$|[a-z\d]+(?:_[a-z\d]+){2,}$|(?:fmt|isort|nolint|deno-lint|oxlint|cspell|spell-checker|phpcs|clang-format|noinspection)\b)/i;
/** A directive in words, which may run on into the next lines. */
const REMARK = /^(?:@\w+ \S|todo\b|fixme\b)/i;

/** The first sentence of the first comment at the top of a file that is neither a licence nor meant for a tool. */
export function leadingPurpose(text: string, language: Language, definitions: Definition[]): string | undefined {
  const head = text.slice(0, HEAD_LENGTH);
  const comment = language === "python" || language === "ruby" || language === "bash" ? HASH_COMMENT : SLASH_COMMENT;
  for (let position = 0; ; ) {
    PREAMBLE.lastIndex = comment.lastIndex = position;
    const preamble = PREAMBLE.exec(head)?.[0];
    const found = preamble ?? comment.exec(head)?.[0];
    if (!found) return undefined;
    position += found.length;
    if (preamble) continue;
    if (documentsOneOfSeveral(found, head.slice(0, position), definitions)) return undefined;
    const purpose = summarize(found);
    if (purpose) return purpose;
  }
}

/** Whether a doc comment, which `upToEnd` ends with, belongs to the definition below it and so not to the file. */
function documentsOneOfSeveral(comment: string, upToEnd: string, definitions: Definition[]): boolean {
  if (!/^\s*(?:\/\*\*|\/\/\/)/.test(comment) || /[@\\](?:file|module|packageDocumentation)/.test(comment)) return false;
  const lastLine = upToEnd.trimEnd().split("\n").length;
  const [first] = definitions;
  const hasOthers = definitions.some((other) => !other.owner && !other.hidden && other.name !== first?.name);
  return first?.line === lastLine + 1 && hasOthers;
}

/** The first sentence of a comment, without its markers. */
function summarize(comment: string): string | undefined {
  const head = comment.slice(0, HEAD_LENGTH);
  const lines = head
    .replace(/^[ru]?("""|''')|("""|''')$|\*\/$|^=begin|=end$/g, "")
    .split("\n")
    .map((line) =>
      line
        .replace(/^\s*(?:\/\/[/!]?|\/?\*+!?|#+)|<\/?(?:summary|p)>|[@\\](?:file(?:overview)?|brief|description)\b/g, "")
        .replace(/[-=*~#/@]{3,}/g, "")
        .trim(),
    )
    .map((line) => line.replace(/<(?:see|(?:type)?paramref) \w+="([^"]*)" ?\/>|<\/?c>/g, "$1"));
  const told = LEGAL.test(head) ? afterLicence(lines) : lines;
  const sentence = firstSentence(withoutDirectives(told));
  return sentence && !isWrongPurpose(sentence) ? sentence : undefined;
}

function withoutDirectives(lines: string[]): string[] {
  let isInRemark = false;
  return lines.map((line) => {
    isInRemark = REMARK.test(line) || (isInRemark && /^[a-z]/.test(line));
    return isInRemark || DIRECTIVE.test(line) ? "" : line;
  });
}

/** In C and its kin, one comment often holds the licence and then says what the file is. */
function afterLicence(lines: string[]): string[] {
  const paragraphs = lines.join("\n").split(/\n{2,}/);
  const last = paragraphs.findLastIndex((text) => LEGAL.test(text) || LEGAL_SMALL_PRINT.test(text));
  return last < 0 ? [] : paragraphs.slice(last + 1).flatMap((text) => [...text.split("\n"), ""]);
}

function firstSentence(lines: string[]): string | undefined {
  const paragraph = lines.join("\n").trim().split("\n\n", 1)[0] ?? "";
  if (isGarbled(paragraph)) return undefined;
  const sentence = oneLine(paragraph).replace(/(?<!\be\.g|\bi\.e|\bvs)([.!?]) .*|(。).*/, "$1$2");
  return /[^\s!-@[-`{-~]{2}/.test(sentence) ? oneLine(sentence, MAX_PURPOSE_LENGTH) : undefined;
}

/** What a README or a package's manifest says of its directory. Other files that are not code go by name alone. */
export function describeDocument(name: string, text: string): Pick<FileFacts, "purpose" | "packageName"> {
  if (name === "package.json") return describePackage(text);
  let purpose: string | undefined;
  if (/^readme(?:\.(?:md|markdown|rst|txt))?$/i.test(name)) purpose = readmePurpose(text);
  if (name === "Cargo.toml" || name === "pyproject.toml") {
    // A workspace's description is a default for its members.
    const own = text.replace(/^\[workspace\.package\].*(?:\n(?!\[).*)*/m, "");
    purpose = firstSentence([/^description\s*=\s*"+\s*([^"]*)/m.exec(own)?.[1] ?? ""]);
  }
  return purpose ? { purpose } : {};
}

function readmePurpose(text: string): string | undefined {
  const prose = text.slice(0, HEAD_LENGTH).replace(/^---\n[\s\S]*?\n---|```[\s\S]*?```|<!--[\s\S]*?-->/gm, "");
  const [introduction = ""] = prose.split(PRACTICAL_HEADING, 1);
  const lines = introduction
    .replace(/^.+\n[=-]{3,}$/gm, "")
    .replace(HTML_PARAGRAPH, (_, inner: string) => `\n${inner.replace(/<[^<>]*>/g, " ")}\n`)
    .split("\n")
    .map((line) => line.replace(/^\s*>\s*/, "").trim())
    .map((line) => (/^(?:[#<|:=-]|\.\. |\* |!\[|\[!|\[[^\]]*\]:)|^\w+="/.test(line) ? "" : line))
    .map((line) => (ONLY_LINKS.test(line) ? "" : line))
    .map((line) => line.replace(/\[([^\]]*)\](?:\([^)]*\)|\[[^\]]*\])|\*\*/g, "$1"));
  const sentence = firstSentence(lines);
  return sentence && !isWrongPurpose(sentence) ? sentence : undefined;
}

function describePackage(text: string): Pick<FileFacts, "purpose" | "packageName"> {
  try {
    const manifest: unknown = JSON.parse(text);
    if (!isRecord(manifest)) return {};
    const purpose = typeof manifest.description === "string" && firstSentence([manifest.description]);
    return { ...(purpose && { purpose }), ...(typeof manifest.name === "string" && { packageName: manifest.name }) };
  } catch {
    return {};
  }
}

/** The comment on the definition that a file is named for: where a Java, C# or PHP file says what it is. */
export function namesakePurpose(name: string, text: string, definitions: Definition[]): string | undefined {
  const plain = (word: string): string => word.toLowerCase().replace(/[-_]/g, "");
  const wanted = plain(name);
  const namesake = definitions.find((definition) => !definition.owner && plain(definition.name) === wanted);
  if (!namesake) return undefined;
  const lines = text.split("\n", namesake.line + 12);
  let end = namesake.line - 1;
  while (/^\s*(?:@|#?\[|template\b|#(?:pragma|if|else|endif)\b)/.test(lines[end - 1] ?? "")) end--;
  let start = end;
  while (/^\s*(?:\/[/*]|\*|#(?:\s|$))/.test(lines[start - 1] ?? "")) start--;
  const docstring = /^\s*("""[\s\S]*?(?:"""|$))/.exec(lines.slice(namesake.line).join("\n"))?.[1];
  return summarize(docstring ?? lines.slice(start, end).join("\n"));
}

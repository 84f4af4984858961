import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { DiagnosticError, isRecord, messageOf } from "@cuecard/core";
import { decodeText, encodingOf, realPath, writeFileAtomic } from "@cuecard/files";
import { parseDocument } from "yaml";
import { insertEntries } from "./insert-entries.ts";

const CONFIG_FILES = ["cuecard.yaml", "cuecard.local.yaml"];
const PLUGIN_NAMES = ["spec-pointer", "@cuecard/plugin-spec-pointer"];

type Owners = Record<string, string>;

/** Entries of `owners` as lines of YAML. They are quoted, since a path or an id may look like a number or a list. */
export function renderOwners(owners: Owners, indent: string): string[] {
  return Object.entries(owners).map(([path, id]) => `${indent}${JSON.stringify(path)}: ${JSON.stringify(id)}`);
}

/** Adds entries to `owners` in the config that lists this plugin, and returns that file's name. No other byte changes. */
export function addOwners(root: string, owners: Owners): string {
  for (const file of CONFIG_FILES) {
    const path = realPath(join(root, file));
    if (!existsSync(path)) continue;
    try {
      const before = readFileSync(path);
      const name = PLUGIN_NAMES.find((each) => isListed(readValue(before), each));
      if (!name) continue;
      const after = insertIntoBytes(before, ["plugins", name, "owners"], owners);
      // An anchor or an alias can give an edit a wider reach than was meant, so the result is read back.
      const expected = withEntries(readValue(before), ["plugins", name, "owners"], owners);
      if (!isDeepStrictEqual(readValue(after), expected)) throw new Error("the edit would change other values too");
      writeFileAtomic(path, after, { mode: statSync(path).mode, durable: true });
      return file;
    } catch (error) {
      throw cannotEdit(file, messageOf(error));
    }
  }
  throw cannotEdit("cuecard.yaml", "it does not list spec-pointer under plugins");
}

function cannotEdit(file: string, cause: string): DiagnosticError {
  return new DiagnosticError({
    code: "spec_owners_unwritable",
    message: `The suggestions cannot be added to ${file}: ${cause}. Nothing was changed.`,
    target: file,
    fix: "Run `cuecard spec suggest`, and paste what it prints into spec-pointer's options.",
  });
}

/** Edits the text in the file's own encoding. Latin-1 keeps each byte of any 8-bit encoding as it is. */
function insertIntoBytes(bytes: Buffer, keys: string[], owners: Owners): Buffer {
  const encoding = encodingOf(bytes);
  const isUtf8 = Buffer.from(bytes.toString("utf8")).equals(bytes);
  const codec = encoding !== "utf8" ? "utf16le" : isUtf8 ? "utf8" : "latin1";
  const inOrder = (buffer: Buffer): Buffer => (encoding === "utf16be" ? Buffer.from(buffer).swap16() : buffer);
  return inOrder(Buffer.from(insertEntries(inOrder(bytes).toString(codec), keys, owners), codec));
}

function readValue(bytes: Buffer): unknown {
  const document = parseDocument(decodeText(bytes).replaceAll("\u00a0", " "), { merge: true });
  if (document.errors[0]) throw new Error("the edit would not be valid YAML");
  // Through JSON, values that share an anchor become separate objects.
  return JSON.parse(JSON.stringify(document.toJS()));
}

function isListed(config: unknown, name: string): boolean {
  return isRecord(config) && isRecord(config.plugins) && name in config.plugins && config.plugins[name] !== false;
}

function withEntries(value: unknown, [key, ...rest]: string[], entries: Owners): unknown {
  const map = isRecord(value) ? value : {};
  return key === undefined ? { ...map, ...entries } : { ...map, [key]: withEntries(map[key], rest, entries) };
}

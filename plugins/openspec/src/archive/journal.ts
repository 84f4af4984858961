import { readFileSync } from "node:fs";
import { isRecord } from "@cuecard/core";
import { isWithin, realPath, writeFileAtomic } from "@cuecard/files";
import { fail } from "../messages.ts";
import { isOneSegment, isSpecId } from "../project/items.ts";
import { type Project, specPath } from "../project/project.ts";
import { isListOf, isString } from "../project/yaml.ts";

/** A main spec's bytes before and after; undefined where there is no file. */
export interface SpecEdit {
  id: string;
  before: Buffer | undefined;
  after: Buffer | undefined;
}

export interface Archiving {
  change: string;
  archivedAs: string;
  edits: SpecEdit[];
}

/** A `SpecEdit` in the journal, with its bytes in base64. */
type StoredEdit = { id: string; before?: string; after?: string };

const JOURNAL_VERSION = 1;

export function writeJournal(project: Project, { change, archivedAs, edits }: Archiving): void {
  const stored = edits.map(({ id, before, after }) => ({
    id,
    before: before?.toString("base64"),
    after: after?.toString("base64"),
  }));
  const journal = JSON.stringify({ version: JOURNAL_VERSION, change, archivedAs, edits: stored });
  writeFileAtomic(project.journalPath, journal, { durable: true });
}

export function readJournal(project: Project): Archiving {
  const path = project.journalPath;
  // The file could have come with a clone, so it may reach nothing but this project's specs.
  const isEdit = (edit: unknown): edit is StoredEdit =>
    isRecord(edit) &&
    isString(edit.id) &&
    isSpecId(edit.id) &&
    isWithin(realPath(project.specsDirectory), realPath(specPath(project, edit.id))) &&
    [edit.before, edit.after].every((bytes) => bytes === undefined || isString(bytes));
  const { version, change, archivedAs, edits } = parseObject(readFileSync(path, "utf8"));
  const hasNames = isString(change) && isString(archivedAs) && isOneSegment(archivedAs);
  if (version !== JOURNAL_VERSION || !hasNames || !isListOf(edits, isEdit)) {
    const message = `${path} records an interrupted archive, but this version of cuecard cannot read it.`;
    fail("archive_error", message, "Check openspec/specs/ with git diff, then delete that file.");
  }
  const decode = (bytes?: string): Buffer | undefined =>
    bytes === undefined ? undefined : Buffer.from(bytes, "base64");
  return {
    change,
    archivedAs,
    edits: edits.map(({ id, before, after }) => ({ id, before: decode(before), after: decode(after) })),
  };
}

function parseObject(json: string): Record<string, unknown> {
  try {
    const value: unknown = JSON.parse(json);
    return isRecord(value) ? value : {};
  } catch {
    return {};
  }
}

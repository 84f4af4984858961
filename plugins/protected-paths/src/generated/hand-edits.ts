import { basename, isAbsolute, join } from "node:path";
import { type Action, oneLine, type Verdict } from "@cuecard/core";
import { readGeneratedAttribute } from "./attributes.ts";
import { readGeneratedNotice } from "./header.ts";
import { findLockFileTool } from "./lock-files.ts";

const MAX_NAMED = 3;
const ADVICE = "Change its source and run the generator.";

/** Stops a hand edit of a lock file or a generated file. What a generator writes is no hand edit. */
export function judgeHandEdits(action: Action, root: string): Verdict | undefined {
  const edits = action.edits ?? action.writes.filter((path) => !action.deletes?.includes(path));
  const found = edits.flatMap((path) => {
    const advice = isAbsolute(path) ? undefined : explainGenerated(path, root);
    return advice ? [{ path, advice }] : [];
  });
  if (found.length === 0) return undefined;
  const sentences = found.slice(0, MAX_NAMED).map(({ path, advice }) => `${oneLine(path, 200)} ${advice}`);
  if (found.length > MAX_NAMED) sentences.push(`${found.length - MAX_NAMED} more are generated.`);
  const reason = `${sentences.join(" ")} A hand edit is the user's decision.`;
  return { decision: "ask", reason, paths: found.map(({ path }) => path) };
}

/** Why a file counts as generated and what to do instead; undefined if it does not. The attribute has the last word. */
function explainGenerated(path: string, root: string): string | undefined {
  const attribute = readGeneratedAttribute(path, root);
  if (attribute === false) return undefined;
  const tool = findLockFileTool(basename(path));
  if (tool) return `is a lock file. Change the manifest, and let ${tool} write it.`;
  const notice = readGeneratedNotice(join(root, path));
  if (notice) return `is generated, as its header says: "${oneLine(notice, 160)}". ${ADVICE}`;
  return attribute ? `is generated, as its git attribute says. ${ADVICE}` : undefined;
}

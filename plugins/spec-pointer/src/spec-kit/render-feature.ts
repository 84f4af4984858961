import { readdirSync } from "node:fs";
import { join, posix } from "node:path";
import { oneLine } from "@cuecard/core";
import { readTextOrNothing } from "../specs/spec-text.ts";
import { plain } from "../wording.ts";

/** In the order in which Spec Kit writes them. */
const STEPS = ["spec.md", "plan.md", "tasks.md"];
const TASK = /^[ \t]*[-*+] \[([ xX])\][ \t]*(.*)/gm;
const FENCED = /^[ \t]*```[\s\S]*?^[ \t]*```/gm;
const MAX_TASK_LENGTH = 160;

/** How far a feature is, and what to read. One that is finished, and that nobody has named, is one line. */
export function renderFeature(root: string, folder: string, isNamed: boolean): string | undefined {
  const names = readdirSync(join(root, folder));
  const files = STEPS.map((step) => names.find((name) => name.toLowerCase() === step));
  const written = files.filter((name) => name !== undefined);
  if (written.length === 0) return undefined;

  const list = files[2] ? readTextOrNothing(root, `${folder}/${files[2]}`) : "";
  const tasks = [...list.replace(FENCED, "").matchAll(TASK)];
  const open = tasks.filter(([, mark]) => mark === " ");
  const name = plain(posix.basename(folder));
  const reading = `Read in ${plain(join(root, folder, "/"))}: ${written.join(", ")}`;
  if (tasks.length === 0) {
    const next = STEPS.find((_, position) => !files[position]) ?? "the tasks in tasks.md";
    return `${name}: no tasks yet. Next: write ${next}\n${reading}`;
  }
  const progress = `${name}: ${tasks.length - open.length} of ${tasks.length} tasks done.`;
  if (!open[0]) return isNamed ? `${progress}\n${reading}` : progress;
  return `${progress} Next: ${oneLine(open[0][2] ?? "", MAX_TASK_LENGTH)}\n${reading}`;
}

import { basename } from "node:path";
import type { FileAccess } from "../analysis/file-access.ts";
import { isKnown } from "../analysis/unknowns.ts";
import type { Call } from "../programs/call.ts";
import { copyTo } from "../programs/copying.ts";
import type { Session } from "./session.ts";
import { toTexts, type Value } from "./values.ts";

/** Records that a file is given values as its lines, or after the lines that it has. */
export function writeContent(call: FileAccess, path: string, content: Value, appends: boolean, session: Session): void {
  const { disk, flow } = call.analysis;
  const earlier = appends && call.exists(path) ? call.contentOf(path) : "";
  const absolute = call.write(path);
  if (!absolute) return;
  const text = `${earlier}${toTexts(content).join("\n")}\n`;
  call.analysis.budget.spend(text.length);
  disk.madeFiles.set(absolute, () => text);
  flow.fill(absolute, session.trace(content));
}

/** Records a read of a file, and returns its lines. They are known only if the command itself wrote them. */
export function readContent(call: Call, path: string, session: Session): Value[] {
  const { flow, disk } = call.analysis;
  call.read(path);
  const absolute = call.resolve(path);
  const text = call.contentOf(path);
  if (disk.madeFiles.has(absolute)) {
    const lines = text.replace(/\n$/, "").split("\n");
    return lines.map((line) => (isKnown(line) ? line : flow.mark(session.derive(line), flow.traceFile(absolute))));
  }
  session.fileTexts.add(text);
  return [flow.mark(text, flow.traceFile(absolute))];
}

/** Where a copy or a move puts `source`: inside `target` if that is a directory. */
export function findDestination(call: Call, source: string, target: string): string {
  const isInside = target.endsWith("/") || call.isDirectory(target);
  return isInside ? `${target}/${basename(source)}` : target;
}

export function copyItem(call: Call, source: string, destination: string): void {
  call.read(source);
  copyTo(call, source, destination);
}

export function moveItem(call: Call, source: string, destination: string): void {
  call.removeTree(source);
  copyTo(call, source, destination);
}

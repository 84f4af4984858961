import { join } from "node:path";
import { type Delta, parseDelta } from "../parsing/delta.ts";
import { readText } from "./disk.ts";
import { specIds } from "./items.ts";

export interface DeltaFile {
  /** The spec that it changes. */
  id: string;
  delta: Delta;
}

export function readDeltas(changeDirectory: string): DeltaFile[] {
  const specs = join(changeDirectory, "specs");
  return specIds(specs).map((id) => ({ id, delta: parseDelta(readText(join(specs, id, "spec.md")) ?? "") }));
}

import { join } from "node:path";
import { filesBelow, readKind } from "../project/disk.ts";

/** The files that an artifact's path or glob stands for, relative to the change and sorted. */
export async function findOutputs(changeDirectory: string, pattern: string): Promise<string[]> {
  if (!/[*?[{(]/.test(pattern)) return readKind(join(changeDirectory, pattern)) === "file" ? [pattern] : [];
  // The default schema's only glob has this form, which spares hooks the matcher.
  const [, folder, ending] = /^([\w-]+)\/\*\*\/\*(\.\w+)$/.exec(pattern) ?? [];
  if (folder && ending) {
    const files = filesBelow(join(changeDirectory, folder));
    return files.filter((path) => path.endsWith(ending)).map((path) => `${folder}/${path}`);
  }
  const { default: picomatch } = await import("picomatch");
  const matches = picomatch(pattern);
  return filesBelow(changeDirectory).filter((path) => matches(path));
}

import { existsSync, readdirSync } from "node:fs";
import { isAbsolute, join, resolve } from "node:path";
import { fromFileUrl } from "../shared/file-url.ts";

// Gemini CLI corrects the path that the model gives, and its hooks see only the one from before.

/** Gemini CLI looks in 50 directories, and leaves out ignored ones. This must be sure to cover those. */
const MOST_DIRECTORIES = 3000;
const SKIPPED = [".git", "node_modules"];

function decodePercents(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

/** It drops NUL characters and a leading `@`, reads a `file://` URL, and decodes `%20` and the like. */
export function resolvePath(path: string): string[] {
  const clean = path.replaceAll("\0", "");
  const forms = [clean, clean.replace(/^@[\\/]*/, "") || clean, fromFileUrl(clean)];
  return [...new Set([...forms, ...forms.map(decodePercents)])];
}

/** For an edit of a file that does not exist, it takes a file anywhere whose path ends in the one given. */
export function resolveEditedPath(path: string, cwd: string | undefined): string[] {
  const forms = resolvePath(path);
  if (cwd === undefined || isAbsolute(path) || forms.some((form) => existsSync(resolve(cwd, form)))) return forms;
  const endings = forms.map((form) => form.replaceAll("\\", "/"));
  const names = endings.map((ending) => ending.split("/").at(-1));
  const directories = [cwd];
  const found: string[] = [];
  for (const directory of directories) {
    for (const entry of listDirectory(directory)) {
      const child = join(directory, entry.name);
      if (!entry.isDirectory()) {
        if (names.includes(entry.name) && endings.some((ending) => child.replaceAll("\\", "/").endsWith(ending)))
          found.push(child);
      } else if (!SKIPPED.includes(entry.name) && directories.length < MOST_DIRECTORIES) directories.push(child);
    }
  }
  return [...forms, ...found];
}

function listDirectory(directory: string) {
  try {
    return readdirSync(directory, { withFileTypes: true });
  } catch {
    return [];
  }
}

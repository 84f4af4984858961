import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

export interface PluginNames {
  /** What it is published as. */
  package: string;
  /** What markers, state and its command call it. */
  plugin: string;
}

/** npm would leave out, or act on, files with the real names. */
const RENAMED: Record<string, string> = { "gitignore.txt": ".gitignore", "manifest.json": "package.json" };

/** The files of a new plugin package, by relative path. `dist` is that of the installed cuecard. */
export function pluginFiles(dist: string, names: PluginNames): Map<string, Buffer> {
  const files = new Map<string, Buffer>();
  const template = join(dist, "../templates/plugin");
  for (const path of readdirSync(template, { recursive: true, encoding: "utf8" }).filter((each) =>
    each.includes("."),
  )) {
    const text = readFileSync(join(template, path), "utf8")
      .replaceAll("PACKAGE_NAME", names.package)
      .replaceAll("PLUGIN_NAME", names.plugin)
      .replaceAll("TARBALL_NAME", names.package.replace("@", "").replace("/", "-"));
    files.set(RENAMED[path] ?? path, Buffer.from(text));
  }
  // The libraries come with the scaffold, so it needs none published and is tested on this very engine.
  for (const tarball of readdirSync(join(dist, "kit")).filter((each) => each.endsWith(".tgz"))) {
    files.set(`vendor/${tarball}`, readFileSync(join(dist, "kit", tarball)));
  }
  return files;
}

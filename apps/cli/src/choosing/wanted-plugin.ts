import { existsSync, realpathSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { DiagnosticError, nearestName } from "@cuecard/core";
import { isWithin, relativePath } from "@cuecard/files";
import type { Project } from "@cuecard/runtime";
import { isFileSpecifier, locatePlugin } from "@cuecard/runtime/config-files";

/** What a word given to `add` stands for. A package from a tarball or a URL has no name until it is installed. */
export type Wanted = { specifier: string; install?: string } | { specifier?: undefined; install: string };

const PACKAGE = /^((?:@[\w.~-]+\/)?\w[\w.~-]*)(\/[^@:#]+)?(@.+)?$/;
const TARBALL = /\.(tgz|tar\.gz|tar)$/i;
const MODULE = /\.[cm]?[jt]s$/i;
const REMOTE = /^([a-z+]+:|git@)/;

/** How the config names a file or a directory. */
export function pathSpecifier(root: string, path: string): string {
  const fromRoot = relativePath(root, path);
  return fromRoot.startsWith("../") ? fromRoot : `./${fromRoot}`;
}

export function wantedPlugin(word: string, cwd: string, { root, sources }: Project): Wanted {
  const builtIns = Object.keys(sources.given);
  const builtIn = word.replace(/^@cuecard\/plugin-/, "");
  if (builtIns.includes(builtIn)) return { specifier: builtIn };

  const path = resolve(cwd, word.replace(/^file:/, ""));
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats?.isFile() && TARBALL.test(path)) return { install: path };
  if (stats?.isDirectory() && existsSync(join(path, "package.json"))) {
    const real = realpathSync(path);
    return isWithin(root, real) ? { specifier: pathSpecifier(root, real) } : { install: real };
  }
  if (stats && (isFileSpecifier(word) || MODULE.test(word))) return { specifier: pathSpecifier(root, path) };
  if (REMOTE.test(word) && !word.startsWith("file:")) return { install: word };

  const [, name, subpath = "", range] = PACKAGE.exec(word) ?? [];
  const specifier = `${name}${subpath}`;
  if (name && !range && locatePlugin(specifier, root, sources)) return { specifier };
  // Neither a mistyped path nor GitHub's OWNER/REPO may install the package that is named as its first word.
  const isPathLike = stats || TARBALL.test(word) || MODULE.test(word) || (subpath && !word.startsWith("@"));
  if (!name || (!range && isPathLike)) {
    const message = `${word} is not a built-in plugin, a plugin's file, a tarball or a package's directory.`;
    const fix = "Correct the path. A repository is given as a git URL, and the registry's package as NAME@latest.";
    throw new DiagnosticError({ code: "plugin_not_found", message, fix });
  }
  // A slip of the finger must not install, and run, a stranger's package.
  const meant = range ? undefined : nearestName(word, builtIns);
  if (meant) {
    const fix = `Did you mean cuecard add ${meant}? For the package of that name: cuecard add ${word}@latest`;
    throw new DiagnosticError({ code: "plugin_not_found", message: `No built-in plugin is named ${word}.`, fix });
  }
  return { specifier, install: name + (range ?? "") };
}

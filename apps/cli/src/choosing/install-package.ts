import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, isAbsolute, join } from "node:path";
import { DiagnosticError } from "@cuecard/core";
import { writeFileAtomic } from "@cuecard/files";
import { prepareStateDirectory, STATE_DIRECTORY } from "@cuecard/runtime";
import { LOCKS } from "package-manager-detector";
import { recordOf } from "./config-edits.ts";
import { readManifest } from "./manifest.ts";
import { manage, type PackageHome } from "./package-manager.ts";
import { pathSpecifier } from "./wanted-plugin.ts";

export interface Installed {
  name: string;
  /** Whether it went into the state directory, which is not committed. */
  isAside: boolean;
  /** Puts the manifest, the lockfile and the installed packages back as they were. */
  undo(): void;
}

/** Installs a name, a URL, or the absolute path of a tarball or a directory, as a development dependency. */
export function installPackage(home: PackageHome, source: string, knownName: string | undefined): Installed {
  const manifest = join(home.directory, "package.json");
  if (!existsSync(manifest)) {
    prepareStateDirectory(join(home.root, STATE_DIRECTORY));
    writeFileAtomic(manifest, '{ "name": "cuecard-packages", "private": true }\n');
  }
  const restoreFiles = snapshot(["package.json", ...Object.keys(LOCKS)].map((file) => join(home.directory, file)));
  const before = dependenciesOf(home);
  // The manifest says where a name that it lists comes from. The registry's package of that name may be a stranger's.
  if (Object.hasOwn(before, source)) manage(home, "install");
  // All but npm write a path into the manifest as it is given, and an absolute one would not hold for teammates.
  else manage(home, "add", "-D", isAbsolute(source) ? pathSpecifier(home.directory, source) : source);
  const after = Object.entries(dependenciesOf(home));
  const name =
    knownName ??
    after.find(([each, range]) => before[each] !== range)?.[0] ??
    after.find(([, range]) => basename(String(range)) === basename(source))?.[0];
  if (!name) {
    const message = `${home.agent} installed ${source}, but ${manifest} does not show under which name.`;
    throw new DiagnosticError({ code: "install_failed", message, fix: "Run cuecard add with the package's name." });
  }
  const undo = (): void => {
    try {
      if (before[name] === undefined) manage(home, "uninstall", name);
    } finally {
      restoreFiles();
    }
    if (before[name] !== undefined) manage(home, "install");
  };
  return { name, isAside: home.directory !== home.root, undo };
}

/** Whether `add` could have put it there. What the project needs at run time is not cuecard's to remove. */
export const isDevelopmentDependency = ({ directory }: PackageHome, name: string): boolean =>
  Object.hasOwn(recordOf(readManifest(directory)?.devDependencies), name);

function dependenciesOf({ directory }: PackageHome): Record<string, unknown> {
  const { dependencies, devDependencies } = readManifest(directory) ?? {};
  return { ...recordOf(dependencies), ...recordOf(devDependencies) };
}

/** Gives the function that puts these files back as they are now. */
function snapshot(paths: string[]): () => void {
  const saved = paths.map((path) => [path, existsSync(path) ? readFileSync(path) : undefined] as const);
  return () => {
    for (const [path, bytes] of saved) {
      if (bytes) writeFileSync(path, bytes);
      else rmSync(path, { force: true });
    }
  };
}

import { mkdirSync } from "node:fs";
import { sep } from "node:path";
import type { Installation } from "@cuecard/hooks";
import { BundleLoader } from "./code-cache.ts";

/** The build puts a hash of all the bundles in its place. */
const BUILD = "CUECARD_BUILD_HASH";

/** Each `job` has caches of its own, since V8 reads a cache whole and each job runs only part of the code. */
export function loaderFor(job: string): BundleLoader {
  // The launcher names a directory in the clone, which can be written even where the installation cannot.
  return new BundleLoader(__dirname, `${process.env.CUECARD_CODE_CACHE ?? `${__dirname}/.cache`}/${job}`, BUILD);
}

/** Only a file that Node loaded itself may use import(). The launcher starts Node differently once one has. */
function importModule(url: string): Promise<unknown> {
  const mark = process.env.CUECARD_IMPORT_MARK;
  try {
    if (mark) mkdirSync(mark, { recursive: true });
  } catch {
    // Without the mark everything works, only more slowly.
  }
  return import(url);
}

export function installedWith(plugins: Installation["plugins"]): Installation {
  return {
    build: BUILD,
    plugins,
    importModule,
    hookFile: `${__dirname}${sep}cuecard-hook.cjs`,
    cliFile: `${__dirname}${sep}cuecard.cjs`,
  };
}

import { sep } from "node:path";
import type { Installation } from "@cuecard/hooks";
import { BundleLoader } from "./code-cache.ts";

/** The build puts a hash of all the bundles in its place. */
const BUILD = "CUECARD_BUILD_HASH";

/** The launcher names a directory in the clone, which can be written even where the installation cannot. */
export const loader: BundleLoader = new BundleLoader(
  __dirname,
  process.env.CUECARD_CODE_CACHE ?? `${__dirname}/.cache`,
  BUILD,
);

export function installedWith(plugins: Installation["plugins"]): Installation {
  return {
    build: BUILD,
    plugins,
    // Only a file that Node loaded itself may use import().
    importModule: (url) => import(url),
    hookFile: `${__dirname}${sep}cuecard-hook.cjs`,
    cliFile: `${__dirname}${sep}cuecard.cjs`,
  };
}

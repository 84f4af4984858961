import { join } from "node:path";
import { WORKSPACE } from "./plugin-packages.ts";

/** A checkout of the first release, with its package and libraries built. `npm run test:upgrade` makes one. */
export const RELEASE = process.env.CUECARD_TEST_RELEASE ?? "";

export const TSC = [process.execPath, join(WORKSPACE, "node_modules/typescript/bin/tsc")];

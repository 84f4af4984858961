import { join } from "node:path";
import type { Installation } from "@cuecard/runtime";
import { builtIns } from "@cuecard/runtime/built-ins";
import { importModule } from "./import-module.ts";

const beside = (name: string): string => join(import.meta.dirname, name);

/** The installed package. All its files lie in one directory. */
export const installation: Installation = {
  plugins: builtIns,
  importModule,
  hookFile: beside("cuecard-hook.cjs"),
  cliFile: beside("cuecard.cjs"),
};

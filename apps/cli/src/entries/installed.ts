import { fileURLToPath } from "node:url";
import type { Installation } from "@cuecard/runtime";
import { builtIns } from "@cuecard/runtime/built-ins";
import { importModule } from "./import-module.ts";

const beside = (name: string): string => fileURLToPath(new URL(name, import.meta.url));

/** The installed package. All its files lie in one directory. */
export const installation: Installation = {
  plugins: builtIns,
  importModule,
  hookFile: beside("cuecard-hook.cjs"),
  cliFile: beside("cuecard.cjs"),
};

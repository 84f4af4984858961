import { ambientCodes } from "./ambient.ts";
import { authoringCodes } from "./authoring.ts";
import { engineCodes } from "./engine.ts";
import { guardCodes } from "./guards.ts";
import { mapCodes } from "./map.ts";
import { openspecCodes } from "./openspec.ts";
import { specCodes } from "./specs.ts";

/** Every diagnostic code that cuecard and its built-in plugins give, with what it means. */
export function diagnosticCodes(): Record<string, string> {
  return {
    ...engineCodes,
    ...authoringCodes,
    ...guardCodes,
    ...ambientCodes,
    ...specCodes,
    ...mapCodes,
    ...openspecCodes,
  };
}

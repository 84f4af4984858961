import { authoringCodes } from "./authoring.ts";
import { engineCodes } from "./engine.ts";
import { firstReleasePluginCodes } from "./first-release.ts";

/** The diagnostic codes that cuecard itself gives, with what each means. Those of a plugin are in its `codes`. */
export function diagnosticCodes(): Record<string, string> {
  return { ...engineCodes, ...authoringCodes, ...firstReleasePluginCodes };
}

import { expandBraces } from "../patterns/braces.ts";
import { glob } from "../patterns/glob.ts";
import { hasWildcard } from "../patterns/pattern.ts";
import type { Call } from "./call.ts";

/**
 * Records that a formatter rewrites an operand: a file, the files that a quoted glob matches, or those under a
 * directory whose names match one of `names`.
 */
export function formatPath(call: Call, operand: string, names: string[]): void {
  // Go writes a directory with all that is under it as `./...`.
  const spelled = operand.replace(/(^|\/)\.\.\.$/, "$1.");
  const patterns = call.exists(spelled) ? [] : expandBraces(spelled, call.analysis.budget);
  const paths = patterns.flatMap((pattern) => (hasWildcard(pattern) ? glob(pattern, call) : [pattern]));

  for (const path of patterns.length > 0 ? paths : [spelled]) {
    const absolute = call.write(path);
    if (absolute && call.isDirectory(path)) call.analysis.addUnlistedWrites({ paths: [absolute], names });
  }
}

import { closeSync, openSync } from "node:fs";
import { join } from "node:path";
import { type Diagnostic, type Environment, hashText, messageOf } from "@cuecard/core";
import { errorCode } from "@cuecard/files";

export function unsavedDiagnostic(stateDirectory: string | undefined, error: unknown): Diagnostic {
  return {
    severity: "warning",
    code: "state_unwritable",
    message: `${stateDirectory} cannot be written (${errorCode(error) ?? messageOf(error)}), so blocks may repeat. Guards still hold.`,
    fix: "Make it a writable directory, or free some disk space.",
  };
}

/**
 * Whether this is the first time for `key`, noted by an empty temporary file because the state cannot hold it.
 * Undefined where that cannot be written either.
 */
export function isFirstUnsaved(key: string, env: Environment): boolean | undefined {
  try {
    closeSync(openSync(join(env.TMPDIR || env.TEMP || "/tmp", `cuecard-told-${hashText(key)}`), "wx"));
    return true;
  } catch (error) {
    return errorCode(error) === "EEXIST" ? false : undefined;
  }
}

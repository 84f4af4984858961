import { type Diagnostic, type Environment, messageOf } from "@cuecard/core";
import { distrustClone, globalDirectory, trustClone } from "@cuecard/runtime";

/** Trusts the clone around `root`, or stops doing so. Gives the reason where that cannot be saved. */
export function setTrust(root: string, env: Environment, isTrusted: boolean): Diagnostic | undefined {
  try {
    if (isTrusted) trustClone(root, env);
    else distrustClone(root, env);
    return undefined;
  } catch (error) {
    return {
      severity: "error",
      code: "file_unwritable",
      message: `Whether this clone is trusted cannot be saved: ${messageOf(error)}.`,
      target: globalDirectory(env),
      fix: "Make that path writable, and run cuecard trust again.",
    };
  }
}

import { DiagnosticError, messageOf } from "@cuecard/core";
import type { Outcome } from "./protocol.ts";

/** Puts an error in a form that can be sent to another process. */
export function wrapError(error: unknown): Outcome {
  const diagnostic = error instanceof DiagnosticError ? error.diagnostic : undefined;
  return { error: { message: String(messageOf(error)), ...(diagnostic && { diagnostic }) } };
}

/** Gives an outcome's value, or throws its error. */
export function unwrapOutcome({ value, error }: Outcome): unknown {
  if (!error) return value;
  throw error.diagnostic ? new DiagnosticError(error.diagnostic) : new Error(error.message);
}

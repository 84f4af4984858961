/** The only shape of error or finding, everywhere. */
export interface Diagnostic {
  severity: "error" | "warning" | "info";
  /** In snake_case. cuecard's own are listed in `diagnosticCodes`. */
  code: string;
  message: string;
  /** What it concerns: a dotted config key such as `plugins.todos.limit`, or a path. */
  target?: string;
  /** One sentence or command. */
  fix?: string;
}

/** Thrown by a command, or by the engine's own methods, to fail with a diagnostic. */
export class DiagnosticError extends Error {
  readonly diagnostic: Diagnostic;

  /** By name, because a plugin may bring its own copy of this package. */
  static override [Symbol.hasInstance](value: unknown): value is DiagnosticError {
    return value instanceof Error && value.name === "DiagnosticError";
  }

  constructor(diagnostic: Omit<Diagnostic, "severity">) {
    super(diagnostic.message);
    this.name = "DiagnosticError";
    this.diagnostic = { severity: "error", ...diagnostic };
  }
}

/** The message of anything thrown. */
export function messageOf(error: unknown): string {
  try {
    return error instanceof Error ? error.message : String(error);
  } catch {
    return "an error that cannot be printed";
  }
}

/** The diagnostic that an error carries, or one made from its message under `code`. */
export function diagnosticOf(error: unknown, code: string): Diagnostic {
  if (error instanceof DiagnosticError) return error.diagnostic;
  return { severity: "error", code, message: messageOf(error) };
}

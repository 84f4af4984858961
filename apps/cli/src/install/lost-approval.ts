import type { Diagnostic, Host } from "@cuecard/core";

/** A host that approves each hook by its text, as Codex does, stops running those that `init` has changed. */
export function describeLostApproval({ id, title }: Host, trustStep: string | undefined): Diagnostic {
  return {
    severity: "warning",
    code: "host_untrusted",
    message: `cuecard's hooks for ${title} have changed, so it will not run them all until you approve them again.`,
    target: id,
    ...(trustStep && { fix: trustStep }),
  };
}

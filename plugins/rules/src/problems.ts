import type { Diagnostic } from "@cuecard/core";

export function unreadable(target: string, cause: string): Diagnostic {
  const fix = "Make it a readable Markdown file of at most 1 MB, or remove it.";
  return { severity: "warning", code: "rule_unreadable", message: `A rule was skipped: ${cause}`, target, fix };
}

export function malformed(target: string, message: string, fix: string): Diagnostic {
  return { severity: "warning", code: "rule_malformed", message, target, fix };
}

export function outsideProject(target: string, realPath: string): Diagnostic {
  return {
    severity: "warning",
    code: "rule_outside_project",
    message: `${target} leads to ${realPath}, outside the project, so cuecard does not send it to the model.`,
    target,
    fix: "Copy it into the project. If it is your own, name its directory in the variable CUECARD_RULE_DIRECTORIES.",
  };
}

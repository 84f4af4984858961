import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Diagnostic } from "@cuecard/core";
import { spexcodeHookFile } from "./hooks/spexcode.ts";
import type { HookContext } from "./settings.ts";
import { scanSpecs } from "./specs/scan.ts";

export function checkHealth(context: HookContext): Diagnostic[] {
  const { root, options, hosts } = context;
  const { index, problems } = scanSpecs(context);
  for (const [position, folder] of options.roots.entries()) {
    if (existsSync(join(root, folder))) continue;
    problems.push({
      severity: "warning",
      code: "spec_root_missing",
      message: `The folder ${folder} does not exist.`,
      target: `plugins.spec-pointer.roots.${position}`,
      fix: "Create it, or correct the path.",
    });
  }
  if (index.specs.length === 0) {
    problems.push({
      severity: "info",
      code: "spec_none",
      message: "The project has no specs, so spec-pointer has nothing to point at.",
      target: "plugins.spec-pointer",
      fix: "Add .spec/NAME/spec.md with `code` in its front matter, or list your design documents' folder in `roots`.",
    });
  }
  for (const host of hosts) {
    const target = spexcodeHookFile(root, host);
    const message = `${host.title} runs SpexCode's own hooks, so the read gate and the edit note are left to them.`;
    if (target) problems.push({ severity: "info", code: "spec_hooks_deferred", message, target });
  }
  return problems;
}

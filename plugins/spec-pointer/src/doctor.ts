import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Diagnostic } from "@cuecard/core";
import { type Coverage, measureCoverage } from "./coverage.ts";
import { spexcodeHookFile } from "./hooks/spexcode.ts";
import type { HookContext } from "./settings.ts";
import { scanSpecs } from "./specs/scan.ts";

/** Well within the thirty seconds that a check has. */
const COVERAGE_LIMIT_MS = 10_000;

export async function checkHealth(context: HookContext): Promise<Diagnostic[]> {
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
  } else problems.push(describeCoverage(await measureCoverage(context, index, COVERAGE_LIMIT_MS)));
  for (const host of hosts) {
    const target = spexcodeHookFile(root, host);
    const message = `${host.title} runs SpexCode's own hooks, so the read gate and the edit note are left to them.`;
    if (target) problems.push({ severity: "info", code: "spec_hooks_deferred", message, target });
  }
  return problems;
}

function describeCoverage({ files, claimed, inferred, skipped }: Coverage): Diagnostic {
  const share = `${claimed + inferred.size} of ${files.length} source files have a spec`;
  const rest = skipped > 0 ? ` There was no time to infer one for ${skipped} of the others.` : "";
  return {
    severity: "info",
    code: "spec_coverage",
    message: `${share}: ${claimed} claimed and ${inferred.size} inferred.${rest}`,
    target: "plugins.spec-pointer",
    ...(inferred.size > 0 && { fix: "Review the inferred ones with `cuecard spec suggest`." }),
  };
}

import { join, relative } from "node:path";
import { type Diagnostic, shellQuote } from "@cuecard/core";
import { sharedPlugins, turnedOn } from "../choosing/config-edits.ts";
import { worktreeRoot } from "../install/clone.ts";
import { installedRuntimes, type KnownHost } from "../install/hosts.ts";
import { pluginsBuiltInto } from "./runtime-header.ts";

/** What is wrong with the built files that the hosts run. `renewed` is a plugin whose code has just changed. */
export function runtimeProblems(hosts: KnownHost[], root: string, cwd: string, renewed?: string): Diagnostic[] {
  return installedRuntimes(hosts, root).flatMap((file): Diagnostic[] => {
    const path = join(worktreeRoot(root), file);
    const fix = `cuecard build --out ${shellQuote(relative(cwd, path))}`;
    const built = pluginsBuiltInto(path);
    if (!built) {
      const message = `The hosts run ${file}, which is missing or was not made by cuecard build.`;
      return [{ severity: "error", code: "host_entry_broken", message, target: file, fix }];
    }
    const wanted = pluginsOn(root) ?? built;
    const changed = [...new Set([...built, ...wanted])].filter(
      (each) => each === renewed || built.includes(each) !== wanted.includes(each),
    );
    if (changed.length === 0) return [];
    const message = `The hosts run ${file}, which was built before a change to ${changed.join(", ")}.`;
    return [{ severity: "warning", code: "runtime_outdated", message, target: file, fix }];
  });
}

function pluginsOn(root: string): string[] | undefined {
  try {
    return turnedOn(sharedPlugins(root));
  } catch {
    return undefined; // A broken config has a diagnostic of its own.
  }
}

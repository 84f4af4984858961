import { join } from "node:path";
import type { Environment } from "@cuecard/core";
import { type Diagnostic, diagnosticOf } from "@cuecard/core";
import { COMMAND } from "../messages.ts";
import { readKind } from "../project/disk.ts";
import { askGit, isRepository, originUrl } from "./git.ts";
import { failMismatch, identityPath, readIdentityOr } from "./identity.ts";
import { inspectRoot, type RootHealth } from "./root-health.ts";

/** One store in `store doctor`. Null means that it was not probed. */
export interface StoreReport {
  id: string;
  root: string;
  metadata_path: string;
  openspec_root: RootHealth;
  metadata: { present: boolean | null; valid: boolean | null; id?: string; remote: string | null };
  git: Record<"is_repository" | "has_commits" | "has_uncommitted_changes" | "has_remote", boolean | null> & {
    origin_url: string | null;
  };
  status: Diagnostic[];
}

export async function inspectStore(env: Environment, id: string, root: string): Promise<StoreReport> {
  const report: StoreReport = {
    id,
    root,
    metadata_path: identityPath(root),
    openspec_root: inspectRoot(root),
    metadata: { present: null, valid: null, remote: null },
    git: { is_repository: null, has_commits: null, has_uncommitted_changes: null, has_remote: null, origin_url: null },
    status: [],
  };
  const kind = readKind(root);
  if (kind !== "directory") {
    const [code, state] = kind
      ? ["store_root_not_directory", "is not a folder"]
      : ["store_root_missing", "does not exist"];
    const fix = `Restore the checkout, or run: ${COMMAND} store unregister ${id}`;
    return {
      ...report,
      status: [{ severity: "error", code, message: `${root} ${state}.`, target: "store.root", fix }],
    };
  }
  report.status.push(...report.openspec_root.status);
  await probeIdentity(report);
  probeGit(env, report);
  return report;
}

async function probeIdentity(report: StoreReport): Promise<void> {
  report.metadata = { present: true, valid: false, remote: null };
  try {
    const identity = await readIdentityOr(report.root, "store_metadata_invalid");
    if (identity) {
      const valid = identity.id === report.id;
      report.metadata = { present: true, valid, id: identity.id, remote: (valid && identity.remote) || null };
      if (!valid) failMismatch(report.root, identity.id, report.id);
      return;
    }
    report.metadata.present = false;
    const fix = `Create it with the lines \`version: 1\` and \`id: ${report.id}\`.`;
    const message = `${report.metadata_path} does not exist.`;
    report.status.push({ severity: "error", code: "store_metadata_missing", message, target: "store.metadata", fix });
  } catch (error) {
    report.status.push(diagnosticOf(error, "store_metadata_invalid"));
  }
}

function probeGit(env: Environment, report: StoreReport): void {
  const { root } = report;
  report.git.is_repository = isRepository(root);
  const changes = askGit(env, root, "status", "--porcelain");
  if (changes === undefined) return;
  const hasCommits = askGit(env, root, "rev-parse", "--verify", "--quiet", "HEAD") !== undefined;
  report.git = {
    is_repository: true,
    has_commits: hasCommits,
    has_uncommitted_changes: changes !== "",
    has_remote: Boolean(askGit(env, root, "remote")),
    origin_url: originUrl(env, root) ?? null,
  };
  const warn = (code: string, message: string, fix: string): void => {
    report.status.push({ severity: "warning", code, message, target: "store.git", fix });
  };
  const untracked = ["openspec/specs/", "openspec/changes/", "openspec/changes/archive/"].filter(
    (folder) =>
      hasCommits && readKind(join(root, folder)) === "directory" && askGit(env, root, "ls-files", "--", folder) === "",
  );
  if (!hasCommits)
    warn("store_git_no_commits", "The store has no commit, so a clone would be empty.", "Commit its files.");
  if (untracked.length > 0) {
    const message = `Git tracks nothing in ${untracked.join(", ")}, so a clone would lack them.`;
    warn("store_clone_fragile_directories", message, "Commit a .gitkeep file in each.");
  }
}

import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Environment } from "@cuecard/core";
import { findWorktree } from "@cuecard/files";
import { fail } from "../messages.ts";
import { configPath } from "../project/config.ts";
import { readEntries, readKind } from "../project/disk.ts";
import { type Enrolment, recordStore, refusePointer } from "./enrol.ts";
import { commitPaths, initRepository, isRepository } from "./git.ts";
import { failMismatch, IDENTITY_FILE, identityPath, readIdentityOr, renderIdentity } from "./identity.ts";
import { isRegisteredAt, readRegistry } from "./registry.ts";
import { inspectRoot } from "./root-health.ts";

export interface SetupRequest {
  id: string;
  root: string;
  remote: string | undefined;
  /** Undefined leaves it to the default: git for a new store, and none for one that is registered already. */
  useGit: boolean | undefined;
}

const FOLDERS = ["openspec/", "openspec/specs/", "openspec/changes/", "openspec/changes/archive/"];

/** Git keeps no empty folder, so these get a placeholder. */
const KEPT_FOLDERS = ["openspec/specs/", "openspec/changes/archive/"];

/** Throws unless the folder can become this store. It changes nothing. */
export async function checkSetup(env: Environment, { id, root, remote, useGit }: SetupRequest): Promise<void> {
  if (remote === "") fail("store_remote_empty", "--remote is empty.", "Give a URL, or leave it out.", "store.metadata");
  const kind = readKind(root);
  if (kind && kind !== "directory") {
    fail("store_setup_path_not_directory", `${root} is not a folder.`, "Choose a new or empty folder.", "store.root");
  }
  const outer = useGit === false ? undefined : findWorktree(dirname(root));
  if (outer) {
    const fix = "Choose a folder outside it, or pass --no-init-git.";
    fail("store_setup_inside_git_repo", `${root} is inside the repository ${outer.root}.`, fix, "store.root");
  }
  await refusePointer(env, root);
  const identity = await readIdentityOr(root, "invalid_store_metadata");
  if (identity && identity.id !== id) failMismatch(root, identity.id, id);
  if (identity && remote !== undefined) {
    const fix = `Edit ${identityPath(root)} and commit it.`;
    fail("store_remote_requires_hand_edit", "--remote is only for a new store.", fix, "store.metadata");
  }
  if (!identity && readEntries(root).some(({ name }) => name !== ".git") && !inspectRoot(root).healthy) {
    const message = `${root} has files in it, and is not a healthy OpenSpec root.`;
    fail("store_setup_non_empty_directory", message, "Choose a new or empty folder.", "store.root");
  }
  isRegisteredAt(await readRegistry(env), id, root);
}

/** Creates what the store lacks, commits it and registers it. A failure before the commit takes it all back. */
export async function setUpStore(env: Environment, { id, root, remote, useGit }: SetupRequest): Promise<Enrolment> {
  const isNew = !isRegisteredAt(await readRegistry(env), id, root);
  const withGit = useGit ?? isNew;
  const initialized = withGit && !isRepository(root);
  const createdFiles: string[] = [];
  const made: string[] = [];
  const create = (name: string, content?: string): void => {
    const path = join(root, name);
    const folder = mkdirSync(content === undefined ? path : dirname(path), { recursive: true });
    if (folder) made.push(folder);
    if (content !== undefined) {
      writeFileSync(path, content, { flag: "wx" });
      made.push(path);
    }
    if (folder || content !== undefined) createdFiles.push(name);
  };
  let committed = false;
  try {
    for (const folder of FOLDERS) create(folder);
    if (!configPath(root)) create("openspec/config.yaml", "schema: spec-driven\n");
    for (const folder of isNew ? KEPT_FOLDERS : []) {
      if (readEntries(join(root, folder)).length === 0) create(`${folder}.gitkeep`, "");
    }
    if (!readKind(identityPath(root))) create(IDENTITY_FILE, await renderIdentity({ id, remote }));
    if (initialized) {
      made.push(join(root, ".git"));
      initRepository(env, root);
    }
    const paths = initialized
      ? ["openspec", dirname(IDENTITY_FILE)]
      : createdFiles.filter((name) => !name.endsWith("/"));
    if (withGit && paths.length > 0) {
      commitPaths(env, root, paths, `Set up the OpenSpec store ${id}`);
      committed = true;
    }
    return { id, root, ...(await recordStore(env, id, root)), initialized, committed, createdFiles };
  } catch (error) {
    if (!committed) for (const path of made.reverse()) rmSync(path, { recursive: true, force: true });
    throw error;
  }
}

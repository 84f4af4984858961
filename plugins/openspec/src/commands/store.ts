import type { Diagnostic } from "@cuecard/core";
import { type Answer, type Call, requireConsent, table } from "../cli/call.ts";
import { COMMAND, fail } from "../messages.ts";
import { type Enrolment, resolveStorePath } from "../stores/enrol.ts";
import { isRepository } from "../stores/git.ts";
import { checkStoreId, identityPath } from "../stores/identity.ts";
import { inspectStore } from "../stores/inspect.ts";
import { registerStore } from "../stores/register.ts";
import { readRegistry, registeredRoot, registryPath, rootOf } from "../stores/registry.ts";
import { removeStore } from "../stores/remove.ts";
import { checkSetup, setUpStore } from "../stores/setup.ts";

const NO_STORES = `No store is registered. Create one with: ${COMMAND} store setup ID --path FOLDER`;

export async function setup(call: Call): Promise<Answer> {
  const example = `For example: ${COMMAND} store setup team-plans --path ~/openspec/team-plans`;
  if (!call.operand) fail("store_setup_id_required", "Give the store an id.", example, "store.id");
  const path = call.value("path");
  if (!path) fail("store_setup_path_required", "Say with --path where the store goes.", example, "store.root");
  const request = {
    id: checkStoreId(call.operand),
    root: resolveStorePath(call.cwd, path),
    remote: call.value("remote"),
    useGit: call.has("no-init-git") ? false : call.has("init-git") || undefined,
  };
  await checkSetup(request);
  if ((await call.confirm?.(`Set up the store ${request.id} in ${request.root}?`)) === false) {
    fail("store_setup_cancelled", "No store was set up.", "Run it again when you are ready.", "store.root");
  }
  return answerEnrolment(await setUpStore(request));
}

export async function register(call: Call): Promise<Answer> {
  if (!call.operand)
    fail("store_path_required", "Name the store's folder.", `Run: ${COMMAND} store register PATH`, "store.root");
  const root = resolveStorePath(call.cwd, call.operand);
  const approve = (id: string): Promise<void> =>
    requireConsent(call, `${root} is not a store yet. Make it the store ${id}?`, (asked) => {
      const code = asked ? "store_register_cancelled" : "store_register_identity_confirmation_required";
      return fail(code, `${root} is not a store yet.`, `To make it the store ${id}, pass --yes.`, "store.metadata");
    });
  return answerEnrolment(await registerStore(root, call.value("id"), approve));
}

export async function unregister(call: Call): Promise<Answer> {
  const { id, root } = await namedStore(call);
  await removeStore(id, root, false);
  return {
    document: removal(id, root, { deleted: false, deleted_path: null, left_on_disk: root }, []),
    lines: () => [`Forgot the store ${id}. Its files are still in ${root}.`],
  };
}

export async function remove(call: Call): Promise<Answer> {
  const { id, root } = await namedStore(call);
  await requireConsent(call, `Delete ${root} and everything in it?`, (asked) => {
    const code = asked ? "store_remove_cancelled" : "store_remove_confirmation_required";
    return fail(code, `${root} was not deleted.`, "To delete it and everything in it, pass --yes.", "store.root");
  });
  const { deleted } = await removeStore(id, root, true);
  const findings: Diagnostic[] = deleted
    ? []
    : [{ severity: "warning", code: "store_root_missing", message: `${root} was gone already.`, target: "store.root" }];
  return {
    document: removal(id, root, { deleted, deleted_path: deleted ? root : null, left_on_disk: null }, findings),
    lines: () => [`Forgot the store ${id}${deleted ? ` and deleted ${root}` : ""}.`],
    findings,
  };
}

export async function list(): Promise<Answer> {
  const stores = await allStores();
  const rows = stores.map(({ id, root }) => [id, root]);
  return { document: { stores, status: [] }, lines: () => (rows.length > 0 ? table(rows) : [NO_STORES]) };
}

export async function doctor(call: Call): Promise<Answer> {
  const chosen = call.operand === undefined ? await allStores() : [await namedStore(call)];
  const stores = await Promise.all(chosen.map(({ id, root }) => inspectStore(id, root)));
  const rows = stores.map(({ id, root, status }) => [id, status.length > 0 ? "needs attention" : "healthy", root]);
  return {
    document: { stores, status: [] },
    lines: () => (rows.length > 0 ? table(rows) : [NO_STORES]),
    findings: stores.flatMap(({ id, status }) => status.map((finding) => ({ ...finding, target: id }))),
  };
}

async function allStores(): Promise<{ id: string; root: string }[]> {
  return [...(await readRegistry())].map(([id, backend]) => ({ id, root: rootOf(backend) }));
}

async function namedStore(call: Call): Promise<{ id: string; root: string }> {
  if (call.operand === undefined) fail("openspec_usage", "Name the store.", `See ${COMMAND} store list.`);
  const id = checkStoreId(call.operand);
  return { id, root: registeredRoot(await readRegistry(), id) };
}

function answerEnrolment(enrolment: Enrolment): Answer {
  const { id, root, registered, wasRegistered, initialized, committed, createdFiles } = enrolment;
  const message = `The store ${id} was already registered at ${root}.`;
  const status: Diagnostic[] =
    wasRegistered && createdFiles.length === 0
      ? [{ severity: "info", code: "store_already_registered", message, target: "store.registry" }]
      : [];
  return {
    document: {
      store: { id, root, metadata_path: identityPath(root) },
      registry: { path: registryPath(), registered, already_registered: wasRegistered },
      git: { is_repository: isRepository(root), initialized, committed },
      created_files: createdFiles,
      status,
    },
    lines: () => [`The store ${id} is ready in ${root}. Use it with --store ${id}.`],
    findings: status,
  };
}

function removal(id: string, root: string, files: object, status: Diagnostic[]): object {
  const store = { id, root, metadata_path: identityPath(root) };
  return { store, registry: { path: registryPath(), removed: true }, files, status };
}

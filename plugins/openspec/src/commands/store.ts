import type { Diagnostic, Environment } from "@cuecard/core";
import { type Answer, type Call, requireConsent, table } from "../cli/call.ts";
import { COMMAND, fail } from "../messages.ts";
import { type Enrolment, resolveStorePath } from "../stores/enrol.ts";
import { isRepository } from "../stores/git.ts";
import { checkStoreId, identityPath } from "../stores/identity.ts";
import { inspectStore } from "../stores/inspect.ts";
import { registerStore } from "../stores/register.ts";
import { readRegistry, registeredRoot, registryPath, resolveCheckout } from "../stores/registry.ts";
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
    root: resolveStorePath(call.env, call.cwd, path),
    remote: call.value("remote"),
    useGit: call.has("no-init-git") ? false : call.has("init-git") || undefined,
  };
  await checkSetup(call.env, request);
  if ((await call.confirm?.(`Set up the store ${request.id} in ${request.root}?`)) === false) {
    fail("store_setup_cancelled", "No store was set up.", "Run it again when you are ready.", "store.root");
  }
  return answerEnrolment(call.env, await setUpStore(call.env, request));
}

export async function register(call: Call): Promise<Answer> {
  if (!call.operand)
    fail("store_path_required", "Name the store's folder.", `Run: ${COMMAND} store register PATH`, "store.root");
  const root = resolveStorePath(call.env, call.cwd, call.operand);
  const approve = (id: string): Promise<void> =>
    requireConsent(call, `${root} is not a store yet. Make it the store ${id}?`, (asked) => {
      const code = asked ? "store_register_cancelled" : "store_register_identity_confirmation_required";
      return fail(code, `${root} is not a store yet.`, `To make it the store ${id}, pass --yes.`, "store.metadata");
    });
  return answerEnrolment(call.env, await registerStore(call.env, root, call.value("id"), approve));
}

export async function unregister(call: Call): Promise<Answer> {
  const { id, root } = await namedStore(call);
  await removeStore(call.env, id, root, false);
  return {
    document: removal(call.env, id, root, { deleted: false, deleted_path: null, left_on_disk: root }, []),
    lines: () => [`Forgot the store ${id}. Its files are still in ${root}.`],
  };
}

export async function remove(call: Call): Promise<Answer> {
  const { id, root } = await namedStore(call);
  await requireConsent(call, `Delete ${root} and everything in it?`, (asked) => {
    const code = asked ? "store_remove_cancelled" : "store_remove_confirmation_required";
    return fail(code, `${root} was not deleted.`, "To delete it and everything in it, pass --yes.", "store.root");
  });
  const { deleted } = await removeStore(call.env, id, root, true);
  const findings: Diagnostic[] = deleted
    ? []
    : [{ severity: "warning", code: "store_root_missing", message: `${root} was gone already.`, target: "store.root" }];
  return {
    document: removal(
      call.env,
      id,
      root,
      { deleted, deleted_path: deleted ? root : null, left_on_disk: null },
      findings,
    ),
    lines: () => [`Forgot the store ${id}${deleted ? ` and deleted ${root}` : ""}.`],
    findings,
  };
}

export async function list(call: Call): Promise<Answer> {
  const stores = await allStores(call.env);
  const rows = stores.map(({ id, root }) => [id, root]);
  return { document: { stores, status: [] }, lines: () => (rows.length > 0 ? table(rows) : [NO_STORES]) };
}

export async function doctor(call: Call): Promise<Answer> {
  const chosen = call.operand === undefined ? await allStores(call.env) : [await namedStore(call)];
  const stores = await Promise.all(chosen.map(({ id, root }) => inspectStore(call.env, id, root)));
  const rows = stores.map(({ id, root, status }) => [id, status.length > 0 ? "needs attention" : "healthy", root]);
  return {
    document: { stores, status: [] },
    lines: () => (rows.length > 0 ? table(rows) : [NO_STORES]),
    findings: stores.flatMap(({ id, status }) => status.map((finding) => ({ ...finding, target: id }))),
  };
}

async function allStores(env: Environment): Promise<{ id: string; root: string }[]> {
  return [...(await readRegistry(env))].map(([id, backend]) => ({ id, root: resolveCheckout(backend) }));
}

async function namedStore(call: Call): Promise<{ id: string; root: string }> {
  if (call.operand === undefined) fail("openspec_usage", "Name the store.", `See ${COMMAND} store list.`);
  const id = checkStoreId(call.operand);
  return { id, root: registeredRoot(await readRegistry(call.env), id) };
}

function answerEnrolment(env: Environment, enrolment: Enrolment): Answer {
  const { id, root, registered, wasRegistered, initialized, committed, createdFiles } = enrolment;
  const message = `The store ${id} was already registered at ${root}.`;
  const status: Diagnostic[] =
    wasRegistered && createdFiles.length === 0
      ? [{ severity: "info", code: "store_already_registered", message, target: "store.registry" }]
      : [];
  return {
    document: {
      store: { id, root, metadata_path: identityPath(root) },
      registry: { path: registryPath(env), registered, already_registered: wasRegistered },
      git: { is_repository: isRepository(root), initialized, committed },
      created_files: createdFiles,
      status,
    },
    lines: () => [`The store ${id} is ready in ${root}. Use it with --store ${id}.`],
    findings: status,
  };
}

function removal(env: Environment, id: string, root: string, files: object, status: Diagnostic[]): object {
  const store = { id, root, metadata_path: identityPath(root) };
  return { store, registry: { path: registryPath(env), removed: true }, files, status };
}

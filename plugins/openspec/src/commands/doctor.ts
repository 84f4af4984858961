import type { Diagnostic, Environment } from "@cuecard/core";
import { realPath } from "@cuecard/files";
import { type Answer, type Call, noteConfigProblems, openRoot } from "../cli/call.ts";
import { findNearestRoot, openProject, type Project } from "../project/project.ts";
import type { Root } from "../project/root.ts";
import { measureDrift, originUrl } from "../stores/git.ts";
import { readIdentity } from "../stores/identity.ts";
import { resolveReferences } from "../stores/references.ts";
import { inspectRoot } from "../stores/root-health.ts";

export async function doctor(call: Call): Promise<Answer> {
  const { root, project } = await openRoot(call, false);
  await noteConfigProblems(call, project);
  const health = inspectRoot(root.path);
  const store = root.store_id ? await describeStore(call.env, root.store_id, root.path) : null;
  const references = await resolveReferences(call.env, (await project.config()).references, root.store_id);
  const status = [...references.status, ...(await pointerFindings(call, root, project))];
  return {
    document: {
      root: { ...root, healthy: health.healthy, status: health.status },
      store,
      references: references.entries,
      status,
    },
    lines: () => [
      `Root: ${root.path} (${health.healthy ? "healthy" : "not healthy"})`,
      ...references.entries.map(({ store_id, root }) => `Reference ${store_id}: ${root ?? "not available"}`),
    ],
    findings: [health, store, ...references.entries, { status }].flatMap((part) => part?.status ?? []),
  };
}

async function describeStore(
  env: Environment,
  id: string,
  path: string,
): Promise<{ status: Diagnostic[] } & Record<string, unknown>> {
  const remote = (await readIdentity(path))?.remote;
  const origin = originUrl(env, path);
  const drift = measureDrift(env, path);
  const status: Diagnostic[] = [];
  if (remote && origin && remote !== origin) {
    const message = `The store names ${remote} as its remote, but this checkout's origin is ${origin}.`;
    status.push({ severity: "info", code: "store_remote_divergence", message, target: "store.metadata" });
  }
  if (drift?.behind) {
    const message = `This checkout is ${drift.behind} behind its upstream and ${drift.ahead} ahead, as last fetched.`;
    status.push({ severity: "info", code: "store_checkout_drift", message, target: "store.git" });
  }
  return { id, metadata: { present: true, valid: true, remote }, origin_url: origin, drift, status };
}

/** What a `store:` line in the nearest config fails to do, or puts out of use. */
async function pointerFindings(call: Call, root: Root, project: Project): Promise<Diagnostic[]> {
  const warn = (code: string, message: string, fix: string): Diagnostic[] => [
    { severity: "warning", code, message, target: "relationships", fix },
  ];
  if (root.source === "declared") {
    const { path, references } = await openProject(findNearestRoot(realPath(call.cwd)) ?? call.cwd, call.env).config();
    if (references.length === 0) return [];
    const message = `The references in ${path} have no effect, because the store's own config is read.`;
    return warn("pointer_declarations_inert", message, "Move them to the store's openspec/config.yaml.");
  }
  if (root.source !== "nearest") return [];
  const { path, store, storeProblem } = await project.config();
  if (storeProblem)
    return warn("root_pointer_invalid", `${path} cannot name a store: ${storeProblem}.`, "Correct the file.");
  if (store === undefined) return [];
  const message = `${path} names the store ${store}, which is ignored because this project has specs or changes of its own.`;
  return warn("root_pointer_ignored", message, "Remove the `store:` line, or move the planning into the store.");
}

import type { Environment } from "@cuecard/core";
import { type Diagnostic, messageOf, shellQuote } from "@cuecard/core";
import { COMMAND } from "../messages.ts";
import type { Reference } from "../project/config.ts";
import { KEBAB_CASE } from "../project/items.ts";
import { checkStore } from "./open-store.ts";
import { type Registry, readRegistry, resolveCheckout } from "./registry.ts";

/** A store that a project's config refers to. One that cannot be used has a warning in place of a root. */
export interface ResolvedReference {
  store_id: string;
  root?: string;
  status: Diagnostic[];
}

/** `status` is about the registry as a whole. A store's reference to itself is left out. */
export async function resolveReferences(
  env: Environment,
  references: Reference[],
  ownId: string | undefined,
): Promise<{ entries: ResolvedReference[]; status: Diagnostic[] }> {
  const registry = await readRegistry(env).catch(messageOf);
  const entries: ResolvedReference[] = [];
  for (const reference of references) if (reference.id !== ownId) entries.push(await resolve(reference, registry));
  if (typeof registry !== "string") return { entries, status: [] };
  const unreadable = referenceWarning("relationship_registry_unreadable", registry, "Correct the registry.");
  return { entries, status: [{ ...unreadable, target: "relationships" }] };
}

export function fetchCommand(id: string): string {
  return `${COMMAND} show <spec-id> --type spec --store ${id}`;
}

export function referenceWarning(code: string, message: string, fix: string): Diagnostic {
  return { severity: "warning", code, message, target: "references", fix };
}

/** `registry` is a string when it cannot be read: the reason. */
async function resolve({ id, remote }: Reference, registry: Registry | string): Promise<ResolvedReference> {
  const unusable = (code: string, message: string, fix: string): ResolvedReference => ({
    store_id: id,
    status: [referenceWarning(code, message, fix)],
  });
  if (!KEBAB_CASE.test(id)) {
    return unusable("reference_invalid_id", `"${id}" cannot be a store's id.`, "Correct it in openspec/config.yaml.");
  }
  if (typeof registry === "string") return unusable("reference_registry_unreadable", registry, "Correct the registry.");
  const backend = registry.get(id);
  if (!backend) {
    const clone = remote ? `git clone -- ${shellQuote(remote)} ~/openspec/${id} && ` : "";
    const fix = `Run: ${clone}${COMMAND} store register ${remote ? `~/openspec/${id}` : "PATH"} --id ${id}`;
    return unusable("reference_unresolved", `The store ${id} is not registered on this machine.`, fix);
  }
  try {
    await checkStore(id, resolveCheckout(backend));
    return { store_id: id, root: resolveCheckout(backend), status: [] };
  } catch (error) {
    return unusable("reference_root_unhealthy", messageOf(error), `Run: ${COMMAND} store doctor ${id}`);
  }
}

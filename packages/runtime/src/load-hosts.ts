import { type Diagnostic, DiagnosticError, isRecord, messageOf, nearestName, oneLine } from "@cuecard/core";
import { type HostEntry, importFresh, type PluginSources } from "@cuecard/engine/internal";
import { HOST_DEFINITIONS, type HostDefinition } from "@cuecard/hosts";

export interface LoadedHosts {
  definitions: HostDefinition[];
  /** Why some of the config's hosts are not among them. */
  problems: Diagnostic[];
}

/** The built-in hosts, and then those that the config adds. */
export async function loadHosts(entries: HostEntry[], sources: PluginSources): Promise<LoadedHosts> {
  const loaded: LoadedHosts = { definitions: [...HOST_DEFINITIONS], problems: [] };
  for (const { specifier, path } of entries) {
    try {
      const definition = checkDefinition(await importFresh(path, sources));
      const { id } = definition.capabilities;
      if (loaded.definitions.some(({ capabilities }) => capabilities.id === id))
        throw new Error(`its id, ${id}, is taken`);
      loaded.definitions.push(definition);
    } catch (error) {
      const message = `The host ${specifier} cannot be used: ${oneLine(messageOf(error), 300)}.`;
      const fix = "Mend or update it, or take it out of hosts in the config.";
      loaded.problems.push({ severity: "error", code: "host_invalid", message, target: "hosts", fix });
    }
  }
  return loaded;
}

function checkDefinition(module: unknown): HostDefinition {
  const definition = isRecord(module) ? module.default : undefined;
  if (!isRecord(definition)) throw new Error("its default export is not an object");
  const { apiVersion, capabilities, tools, adapter, installer } = definition;
  if (apiVersion !== 1) throw new Error(`it has apiVersion ${String(apiVersion)}, and this cuecard runs apiVersion 1`);
  if (!isRecord(capabilities) || !isRecord(tools)) throw new Error("it needs capabilities and tools");
  // The id goes into a shell command and into file names.
  if (typeof capabilities.id !== "string" || !/^[a-z][a-z0-9-]{0,39}$/.test(capabilities.id)) {
    throw new Error("its id is not made of lower-case letters, digits and dashes");
  }
  const missing = ["contextPoints", "hookFiles", "loadsRules"].find((key) => !Array.isArray(capabilities[key]));
  if (missing) throw new Error(`its capabilities have no list of ${missing}`);
  if (typeof adapter !== "function" || typeof installer !== "function") {
    throw new Error("its adapter and installer are not both functions");
  }
  return definition as unknown as HostDefinition;
}

/** The host with this id, or else the first. Throws `usage` for an id that none has. */
export function findDefinition(definitions: readonly HostDefinition[], id: string | undefined): HostDefinition {
  const found = definitions.find(({ capabilities }) => id === undefined || capabilities.id === id);
  if (found) return found;
  const ids = definitions.map(({ capabilities }) => capabilities.id);
  const nearest = nearestName(id ?? "", ids);
  const message = `host is one of ${ids.join(", ")}, not ${id}.`;
  const fix = nearest ? `Did you mean ${nearest}?` : "A host from a package is named under hosts in the config.";
  throw new DiagnosticError({ code: "usage", message, fix });
}

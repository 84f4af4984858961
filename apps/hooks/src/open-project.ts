import { join } from "node:path";
import type { Host } from "@cuecard/core";
import { makeProject, type Project, type ProjectParts } from "@cuecard/engine/internal";
import { readTextFile } from "@cuecard/files";
import { HOSTS } from "@cuecard/hosts";
import { EMBEDDED_ADAPTERS, MCP_FILES } from "@cuecard/hosts/internal";
import { cliWords } from "./cli-words.ts";
import type { Installation } from "./installation.ts";

/** The project at `root`, with this copy's plugins, as `host` meets it. */
export function openInstalled(
  installation: Installation,
  root: string,
  host: Host,
  parts: Pick<ProjectParts, "isOneShot" | "config"> & Pick<ProjectParts["sources"], "isolate"> = {},
): Project {
  const { build, plugins, bundled, importModule, hookFile, cliFile } = installation;
  const { isolate, ...rest } = parts;
  return makeProject({
    ...rest,
    root,
    host,
    hosts: [...HOSTS],
    env: process.env,
    build,
    sources: { given: plugins, bundled, importModule, ...(isolate && { isolate }) },
    runtimePaths: [hookFile],
    cli: remembered(() => cliFile && cliWords(cliFile)),
    hasTools: remembered(() => host.id in EMBEDDED_ADAPTERS || hasMcpServer(root, host)),
  });
}

function remembered<T>(compute: () => T): () => T {
  let result: [T] | undefined;
  return () => {
    result ??= [compute()];
    return result[0];
  };
}

function hasMcpServer(root: string, host: Host): boolean {
  const file = MCP_FILES[host.id];
  try {
    return file !== undefined && /"cuecard"\s*:|\[mcp_servers\.cuecard\]/.test(readTextFile(join(root, file)) ?? "");
  } catch {
    return false;
  }
}

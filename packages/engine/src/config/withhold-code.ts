import { type Diagnostic, isRecord, oneLine } from "@cuecard/core";
import { BUILT_IN_PLUGINS } from "../plugins/built-in-names.ts";
import { LOCAL_CONFIG_FILE } from "./file-names.ts";
import type { Layer } from "./read-layers.ts";

/**
 * Takes out the plugins and hosts that a repository names, where its code may not run: all of them in a project that
 * the user has not chosen, and those of a local config that came with the repository.
 */
export function withholdCode(layers: Layer[], isTrusted: boolean): { layers: Layer[]; warnings: Diagnostic[] } {
  const withheld: string[] = [];
  const isTrackedLocal = ({ role, isUsersWord }: Layer): boolean => role === "local" && !isUsersWord;
  const kept = layers.map((layer) => {
    const mayRun = layer.isUsersWord || (isTrusted && !isTrackedLocal(layer));
    if (mayRun || !isRecord(layer.value)) return layer;
    const { hosts, plugins, ...rest } = layer.value;
    const listed = Object.entries(isRecord(plugins) ? plugins : {});
    const isCode = ([specifier, options]: [string, unknown]): boolean =>
      options !== false && !BUILT_IN_PLUGINS.includes(specifier);
    withheld.push(...listed.filter(isCode).map(([specifier]) => specifier));
    withheld.push(...(isRecord(hosts) ? Object.keys(hosts) : [hosts ?? []].flat().map(String)));
    const builtIns = isRecord(plugins) ? Object.fromEntries(listed.filter((entry) => !isCode(entry))) : plugins;
    return { ...layer, value: { ...rest, ...(builtIns !== undefined && { plugins: builtIns }) } };
  });

  const warnings: Diagnostic[] = [];
  if (layers.some(isTrackedLocal)) {
    const message = `git tracks ${LOCAL_CONFIG_FILE}, so it counts as the project's config, and no package or file that it names is run.`;
    const fix = `If it is yours, run: git rm --cached ${LOCAL_CONFIG_FILE}`;
    warnings.push({ severity: "warning", code: "config_tracked", message, target: LOCAL_CONFIG_FILE, fix });
  }
  if (!isTrusted && withheld.length > 0) {
    const message = `This repository has code of its own for cuecard, which is not run: ${oneLine(withheld.join(", "), 200)}.`;
    warnings.push({
      severity: "warning",
      code: "project_untrusted",
      message,
      fix: "Read it, and then run: cuecard trust",
    });
  }
  return { layers: kept, warnings };
}

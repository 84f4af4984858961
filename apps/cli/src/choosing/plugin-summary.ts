import type { PluginEntry } from "@cuecard/runtime";

export interface PluginSummary {
  name: string;
  /** As written in config. */
  specifier: string;
  source: "built-in" | "package" | "file";
  version?: string;
}

/** A built-in plugin has the version of the cuecard that holds it. */
export function summaryOf({ name, specifier, kind, version }: PluginEntry, ownVersion: string): PluginSummary {
  if (kind === "given") return { name, specifier, source: "built-in", version: ownVersion };
  return { name, specifier, source: kind, ...(version && { version }) };
}

import { join } from "node:path";
import { isRecord, messageOf } from "@cuecard/core";
import { loadSchema } from "../artifacts/load-schema.ts";
import { METADATA_FILE } from "./items.ts";
import type { Project } from "./project.ts";
import { isListOf, isText, readYaml } from "./yaml.ts";

/** `skip_specs` says that a change needs no deltas; `retire_capabilities` lets it delete a spec that it empties. */
export type Marker = "skip_specs" | "retire_capabilities";

/** A change's `.openspec.yaml`. While it has a `problem`, nothing in it counts. */
export interface Metadata {
  schema?: string;
  problem?: string;
  /** The markers that it sets, or tries to. */
  markers: Marker[];
}

const MARKERS: Marker[] = ["skip_specs", "retire_capabilities"];

const isBoolean = (value: unknown): boolean => typeof value === "boolean";

const OPTIONAL_KEYS: [key: string, isValid: (value: unknown) => boolean, expected: string][] = [
  ["created", (value) => isText(value) && /^\d{4}-\d\d-\d\d$/.test(value), "a date such as 2026-01-31"],
  ["goal", isText, "text"],
  ["affected_areas", (value) => isListOf(value, isText), "a list of names"],
  ["initiative", (value) => isRecord(value) && isText(value.store) && isText(value.id), "a store and an id"],
  ["skip_specs", isBoolean, "true or false"],
  ["retire_capabilities", isBoolean, "true or false"],
];

export async function readMetadata(project: Project, changeDirectory: string): Promise<Metadata> {
  const file = await readYaml(join(changeDirectory, METADATA_FILE), project.cacheDirectory);
  if (!file) return { markers: [] };
  if (file.error) {
    const markers = MARKERS.filter((marker) => new RegExp(`^ *${marker} *:`, "m").test(file.text));
    return { problem: `it is not valid YAML (${file.error})`, markers };
  }
  const raw = isRecord(file.value) ? file.value : {};
  const markers = MARKERS.filter((marker) => raw[marker] !== undefined && raw[marker] !== false);
  if (!isText(raw.schema)) return { problem: "it needs a line such as `schema: spec-driven`", markers };
  const wrong = OPTIONAL_KEYS.find(([key, isValid]) => raw[key] !== undefined && !isValid(raw[key]));
  if (wrong) return { problem: `${wrong[0]} must be ${wrong[2]}`, markers };
  try {
    await loadSchema(project, raw.schema);
    return { schema: raw.schema, markers };
  } catch (error) {
    return { problem: messageOf(error).replace(/\.$/, ""), markers };
  }
}

export function hasMarker(metadata: Metadata, marker: Marker): boolean {
  return !metadata.problem && metadata.markers.includes(marker);
}

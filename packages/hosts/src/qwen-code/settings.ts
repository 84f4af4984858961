import { join } from "node:path";
import type { Environment } from "@cuecard/core";
import { parse } from "jsonc-parser";
import { readIfPossible } from "../settings/read-settings.ts";
import { asFields } from "../shared/fields.ts";
import { userFiles } from "./user-files.ts";

/** The project's settings file, then the user's. The first that has a key decides. */
export function listSettingsFiles(root: string, env: Environment): string[] {
  return [join(root, ".qwen", "settings.json"), userFiles(env).hooks];
}

/** Reads those files, and gives a function that looks up a dotted key in them. */
export function readSettings(root: string, env: Environment): (key: string) => unknown {
  const layers: unknown[] = listSettingsFiles(root, env).map((file) => parse(readIfPossible(file)));
  return (key) => {
    const values = layers.map((layer) => key.split(".").reduce((value, name) => asFields(value)[name], layer));
    return values.find((value) => value !== undefined);
  };
}

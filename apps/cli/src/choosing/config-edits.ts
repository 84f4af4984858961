import { existsSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { DiagnosticError, isRecord } from "@cuecard/core";
import { decodeText } from "@cuecard/files";
import { CONFIG_FILE, LOCAL_CONFIG_FILE } from "@cuecard/runtime";
import { readConfig } from "@cuecard/runtime/config-files";
import { Edits } from "../install/edits.ts";
import { excludePersonalFiles } from "../install/exclusions.ts";
import { deleteInYaml, parseYaml, setInYaml } from "./yaml-text.ts";

/** The value under each name in a config's `plugins`. */
export type Listed = Record<string, unknown>;

export const recordOf = (value: unknown): Record<string, unknown> => (isRecord(value) ? value : {});

/** The specifiers of those that are not set to `false`. */
export const turnedOn = (listed: Listed): string[] =>
  Object.keys(listed).filter((specifier) => listed[specifier] !== false);

/** The plugins of both config files together. Throws if one of them cannot be parsed. */
export function listedPlugins(root: string): Listed {
  const { value, problems } = readConfig(root, process.env);
  if (problems[0]) throw new DiagnosticError(problems[0]);
  return recordOf(recordOf(value).plugins);
}

/** The file that the team shares, unless there is only a personal one. */
export const sharedConfigFile = (root: string): string =>
  existsSync(join(root, CONFIG_FILE)) ? CONFIG_FILE : LOCAL_CONFIG_FILE;

/** The plugins of one config file. */
export const listedIn = (edits: Edits, file: string): Listed => recordOf(valueIn(edits, file).plugins);

/** The plugins that the team shares. */
export const sharedPlugins = (root: string): Listed => listedIn(new Edits(root), sharedConfigFile(root));

export function listPlugin(edits: Edits, file: string, specifier: string, options: Record<string, unknown>): void {
  const listed = listedIn(edits, file);
  const path = ["plugins", specifier];
  const hasOptions = Object.keys(options).length > 0;
  if (!hasOptions && listed[specifier] !== undefined && listed[specifier] !== false) return;
  const value = hasOptions ? { ...recordOf(listed[specifier]), ...options } : null;
  changePlugins(edits, file, { ...listed, [specifier]: value }, `Add "${specifier}:" under plugins`, (text) =>
    hasOptions
      ? Object.entries(options).reduce((edited, [key, each]) => setInYaml(edited, [...path, key], each), text)
      : setInYaml(text, path, null),
  );
}

export function unlistPlugin(edits: Edits, file: string, specifier: string): void {
  const { [specifier]: value, ...others } = listedIn(edits, file);
  if (value === undefined) return;
  const change = (text: string): string => deleteInYaml(text, ["plugins", specifier]);
  changePlugins(edits, file, others, `Delete ${specifier} from plugins`, change);
}

/** Sets a plugin to `false`, which turns off one that an earlier layer lists. */
export function switchPluginOff(edits: Edits, file: string, specifier: string): void {
  const plugins = { ...listedIn(edits, file), [specifier]: false };
  const change = (text: string): string => setInYaml(text, ["plugins", specifier], false);
  changePlugins(edits, file, plugins, `Add "${specifier}: false" under plugins`, change);
}

/** Makes sure that there is a local config to edit, and that git does not see it. */
export function prepareLocalConfig(edits: Edits, root: string): void {
  edits.change(LOCAL_CONFIG_FILE, (text) => text || "# Your own changes for this clone.\nplugins:\n");
  excludePersonalFiles([LOCAL_CONFIG_FILE], root, edits, true);
}

/** Anchors and merge keys can give an edit a wider reach than meant, so its result is read back. */
function changePlugins(edits: Edits, file: string, plugins: Listed, byHand: string, change: (text: string) => string) {
  const expected = { ...valueIn(edits, file), plugins };
  try {
    edits.change(file, change);
    if (isDeepStrictEqual({ ...valueIn(edits, file), plugins: listedIn(edits, file) }, expected)) return;
  } catch {
    // The edited text does not parse, which is refused below.
  }
  const message = `${file} cannot be edited without changing more than was asked, as where it uses YAML anchors.`;
  const fix = `${byHand} yourself. Nothing was changed.`;
  throw new DiagnosticError({ code: "config_uneditable", message, target: file, fix });
}

function valueIn(edits: Edits, file: string): Record<string, unknown> {
  const document = parseYaml(decodeText(edits.of(file).after ?? Buffer.alloc(0)));
  if (document.errors[0]) throw document.errors[0];
  return recordOf(document.toJS());
}

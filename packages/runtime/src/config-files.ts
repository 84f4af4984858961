// For the commands that read or edit the config files. It is apart from index.ts because it loads zod and yaml.
import { existsSync } from "node:fs";
import { dirname } from "node:path";
import type { Environment } from "@cuecard/core";
import { listConfigFiles, userConfigFile } from "@cuecard/engine/internal";
import { type Layer, mergeLayers, readLayers } from "@cuecard/engine/schema";

export {
  configSchema,
  isFileSpecifier,
  jsonSchemaOf,
  type Layer,
  locatePlugin,
  mergeLayers,
  PACKAGES_DIRECTORY,
  readLayers,
  withPlainSpaces,
} from "@cuecard/engine/schema";

/** The project's own config files merged, without the user's config. */
export function readConfig(root: string, env: Environment): ReturnType<typeof mergeLayers> {
  return mergeLayers(readLayers(root, listConfigFiles(root, { env }), env).layers);
}

/** The user's own config, merged with what it extends. */
export function readUserConfig(env: Environment): ReturnType<typeof mergeLayers> {
  const path = userConfigFile(env);
  const files = existsSync(path) ? [{ path, role: "user" as const, isUsersWord: true }] : [];
  const { layers, problems } = readLayers(dirname(path), files, env);
  const merged = mergeLayers(layers);
  return { ...merged, problems: [...merged.problems, ...problems] };
}

/** The layers that lie outside the project's two files: the user's, those extended, and the main checkout's. */
export function readInheritedLayers(root: string, env: Environment): Layer[] {
  const files = listConfigFiles(root, { env, userFile: userConfigFile(env) });
  const isOwn = ({ path, role }: Layer): boolean => role !== "extends" && dirname(path) === root;
  return readLayers(root, files, env).layers.filter((layer) => !isOwn(layer));
}

// For the commands that read or edit the config files. It is apart from index.ts because it loads zod and yaml.
import type { Environment } from "@cuecard/core";
import { listConfigFiles } from "@cuecard/engine/internal";
import { mergeLayers, readLayers } from "@cuecard/engine/schema";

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

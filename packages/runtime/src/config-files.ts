// For the commands that read or edit the config files. It is apart from index.ts because it loads zod and yaml.
export {
  configSchema,
  isFileSpecifier,
  jsonSchemaOf,
  locatePlugin,
  PACKAGES_DIRECTORY,
  readConfig,
  withPlainSpaces,
} from "@cuecard/engine/schema";

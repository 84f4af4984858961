// Shared with cuecard's own runtime, apart from internal.ts because it loads zod. Not public: any release may change it.
export { jsonSchemaOf } from "./config/issues.ts";
export { mergeLayers } from "./config/merge-layers.ts";
export { withPlainSpaces } from "./config/parse-config-file.ts";
export { type Layer, readLayers } from "./config/read-layers.ts";
export { configSchema } from "./config/schema.ts";
export { isFileSpecifier, locatePlugin, PACKAGES_DIRECTORY } from "./plugins/locate-plugin.ts";

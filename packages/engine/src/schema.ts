// Shared with cuecard's own runtime, apart from internal.ts because it loads zod. Not public: any release may change it.
export { jsonSchemaOf } from "./config/issues.ts";
export { readConfig, withPlainSpaces } from "./config/read-config.ts";
export { configSchema } from "./config/schema.ts";
export { isFileSpecifier, locatePlugin, PACKAGES_DIRECTORY } from "./plugins/locate-plugin.ts";

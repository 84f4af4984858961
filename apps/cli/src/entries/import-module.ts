/** Imports a plugin or a host by its URL. It is built apart, since the bundles' own `import()` becomes `require()`. */
export function importModule(url: string): Promise<unknown> {
  return import(url);
}

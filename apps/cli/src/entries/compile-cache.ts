/** Has Node keep what it compiles, which it checks for damage and for another version. Node 20 has no such cache. */
export function enableCompileCache(): void {
  if (process.versions.node.startsWith("20.")) return;
  const module: object = process.getBuiltinModule("node:module");
  if ("enableCompileCache" in module && typeof module.enableCompileCache === "function") module.enableCompileCache();
}

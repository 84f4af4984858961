const FLAGS = ["wasm-dynamic-tiering", "wasm-tier-up"];
/** The newest V8 that is known to have these flags, and to have them on. */
const NEWEST_V8 = 13;

/**
 * Runs `work` with V8's WebAssembly optimiser off. One parse is enough to set it to work on a grammar, which takes
 * longer than parsing a few thousand files does, and slows all that follows.
 */
export async function withoutOptimizer<T>(work: () => Promise<T>): Promise<T> {
  if (process.versions.bun || Number.parseInt(process.versions.v8, 10) > NEWEST_V8) return work();
  const { setFlagsFromString } = await import("node:v8");
  for (const flag of FLAGS) setFlagsFromString(`--no-${flag}`);
  try {
    return await work();
  } finally {
    for (const flag of FLAGS) setFlagsFromString(`--${flag}`);
  }
}

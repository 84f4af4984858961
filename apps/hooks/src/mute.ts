import { AsyncLocalStorage } from "node:async_hooks";

const inPlugin = new AsyncLocalStorage<true>();
let isInstalled = false;

/**
 * A plugin's hooks run in a process of their own, but its tools run in the host's. This loads them so that whatever
 * the module prints, now or later, stays off the host's screen and protocol.
 */
export function muted<T>(call: () => T): T {
  if (!isInstalled) {
    isInstalled = true;
    for (const stream of [process.stdout, process.stderr]) silence(stream, "write");
    // Bun's console does not go through the streams.
    for (const method of ["log", "info", "warn", "error", "debug"]) silence(console, method);
  }
  return inPlugin.run(true, call);
}

function silence(owner: object, method: string): void {
  const original = Reflect.get(owner, method) as (...args: unknown[]) => unknown;
  Reflect.set(owner, method, (...args: unknown[]) => {
    if (!inPlugin.getStore()) return original.apply(owner, args);
    const done = args.at(-1);
    if (method === "write" && typeof done === "function") done();
    return true;
  });
}

import { Writable } from "node:stream";

/** Keeps others' code in a hook's process from printing into the host's protocol, or from ending the process. */
export function shieldProcess(): void {
  const sink = new Writable({ write: (_chunk, _encoding, done) => done() });
  for (const name of ["stdout", "stderr"]) Object.defineProperty(process, name, { value: sink, configurable: true });
  process.exit = () => {
    throw new Error("it called process.exit");
  };
  process.on("uncaughtException", () => undefined).on("unhandledRejection", () => undefined);
}

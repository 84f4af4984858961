import type { Installation } from "@cuecard/runtime";

let isShielded = false;

/** Keeps a host's definition from printing into the host's protocol, or from ending the hook's process. */
function shieldProcess(): void {
  if (isShielded) return;
  isShielded = true;
  const { Writable } = process.getBuiltinModule("node:stream");
  const sink = new Writable({ write: (_chunk, _encoding, done) => done() });
  for (const name of ["stdout", "stderr"]) Object.defineProperty(process, name, { value: sink, configurable: true });
  process.exit = () => {
    throw new Error("it called process.exit");
  };
  process.on("uncaughtException", () => undefined).on("unhandledRejection", () => undefined);
}

/** An installation that shields the process before it imports a host. Plugins have processes of their own. */
export function withShield(installation: Installation): Installation {
  const importModule = (url: string): Promise<unknown> => {
    shieldProcess();
    return installation.importModule(url);
  };
  return { ...installation, importModule };
}

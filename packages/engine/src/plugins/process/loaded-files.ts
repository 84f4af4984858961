import { createRequire } from "node:module";
import { isAbsolute } from "node:path";
import { fileURLToPath } from "node:url";

/** The files of the modules that this process has loaded, which include those imported by a computed name. */
export async function listLoadedFiles(): Promise<string[]> {
  const required = Object.keys(createRequire(process.execPath).cache);
  const scripts = await listScripts().catch(() => []);
  const imported = scripts.filter((url) => url.startsWith("file:")).map((url) => fileURLToPath(url));
  return [...required.filter((path) => isAbsolute(path)), ...imported];
}

/** A debugger is told of every script when it attaches. This opens no port. It throws in a Node built without one. */
async function listScripts(): Promise<string[]> {
  const { Session } = await import("node:inspector");
  const session = new Session();
  const urls: string[] = [];
  session.connect();
  session.on("Debugger.scriptParsed", ({ params }) => urls.push(params.url));
  session.post("Debugger.enable");
  session.disconnect();
  return urls;
}

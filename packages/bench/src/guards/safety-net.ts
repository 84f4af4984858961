import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { run } from "../measure.ts";
import { npmTool } from "../npm-tool.ts";

export const SAFETY_NET_VERSION = "2.4.5";

const SCRIPT = `
const { checkCommand } = await import(process.argv[1]);
const commands = JSON.parse((await import("node:fs")).readFileSync(0, "utf8"));
const stops = (command) => command.trim() !== "" && checkCommand({ command, cwd: process.cwd() }).kind !== "allow";
console.log(JSON.stringify(commands.map(stops)));`;

/** Whether cc-safety-net, with its default settings, stops each command. It runs none of them. */
export function askSafetyNet(commands: string[], cwd: string, env: Record<string, string>): boolean[] {
  const [, bin = ""] = npmTool("cc-safety-net", SAFETY_NET_VERSION).argv;
  const api = pathToFileURL(join(dirname(bin), "../cc-safety-net/dist/api.js")).href;
  const argv = [process.execPath, "--input-type=module", "--eval", SCRIPT, api];
  return JSON.parse(run(argv, { cwd, env, input: JSON.stringify(commands) })) as boolean[];
}

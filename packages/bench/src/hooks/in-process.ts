import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { CLI, type Timed } from "../measure.ts";
import type { Repository } from "./repository.ts";

type Handler = (...args: object[]) => Promise<unknown>;
type Embed = (host: string, directory: string, api: object) => Promise<Record<string, Handler>>;

const MESSAGES = 200;

/** pi's and OpenCode's handlers, called as those hosts call them, on events that change nothing. */
export async function inProcessWork({ root, governed, ungoverned }: Repository): Promise<Record<string, Timed>> {
  const { embed } = createRequire(import.meta.url)(join(dirname(CLI), "cuecard-hook.cjs")) as { embed: Embed };
  const pi: Record<string, Handler> = {};
  await embed("pi", root, {
    on: (name: string, handler: Handler) => Object.assign(pi, { [name]: handler }),
    registerTool() {},
  });
  const context = { cwd: root, hasUI: false, sessionManager: { getSessionId: () => "pi" }, ui: { notify() {} } };
  const messages = Array.from({ length: MESSAGES }, (_, timestamp) => ({ role: "user", timestamp, content: "Go on." }));
  const piReadOf = (path: string) => (): unknown => pi.tool_call?.({ toolName: "read", input: { path } }, context);
  const piRead = piReadOf(governed(0));
  const piPrompt = (): unknown => pi.before_agent_start?.({ prompt: "Thanks, now run the tests again." }, context);
  const piRequest = (): unknown => pi.context?.({ messages }, context);
  const piResult = (path: string) => (): unknown => pi.tool_result?.({ toolName: "read", input: { path } }, context);
  for (const warm of [piRequest, piRead, piRead, piResult(governed(0)), piResult(ungoverned), piRequest]) await warm();
  if ((await piRead()) !== undefined || !JSON.stringify(await piRequest()).includes("Task list")) {
    throw new Error("pi's handlers did not do the work that is to be timed.");
  }

  const client = { tui: { showToast() {} }, session: { get: () => ({}) } };
  const opencode = await embed("opencode", root, { client, directory: root });
  const opencodeRead = (): unknown =>
    opencode["tool.execute.before"]?.({ tool: "read", sessionID: "opencode" }, { args: { filePath: governed(0) } });
  const opencodeResult = (): unknown =>
    opencode["tool.execute.after"]?.({ tool: "read", sessionID: "opencode", args: { filePath: governed(0) } }, {});
  // The first read is refused by the spec gate.
  await Promise.resolve(opencodeRead()).catch(() => undefined);
  await opencodeResult();
  const request = { messages: [{ info: { id: "first", sessionID: "opencode" }, parts: [] }] };
  await opencode["experimental.chat.messages.transform"]?.({}, request);
  if (!JSON.stringify(request).includes("Task list")) throw new Error("OpenCode's handlers delivered nothing.");
  return {
    "pi, a prompt": { run: piPrompt },
    "pi, a read": { run: piRead },
    "pi, a read that checks every spec": { run: piReadOf(ungoverned) },
    [`pi, a request of ${MESSAGES} messages`]: { run: piRequest },
    "OpenCode, a tool's result": { run: opencodeResult },
    "OpenCode, a read": { run: opencodeRead },
  };
}

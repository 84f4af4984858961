import { Socket } from "node:net";
import { createInterface } from "node:readline";
import { setImmediate as nextTurn } from "node:timers/promises";
import { isMainThread } from "node:worker_threads";
import { type Environment, messageOf, type Plugin } from "@cuecard/core";
import type { Locate } from "../../config/issues.ts";
import {
  callHook,
  checkPlugin,
  importOthersModule,
  type PluginSources,
  prepareOptions,
  summarizePlugin,
} from "../load-plugin.ts";
import { checkedCommands, checkHookResult, copyResult } from "../results.ts";
import { askEngine, endProcessGroup, sendMessage } from "./channel.ts";
import { wrapError } from "./outcome.ts";
import { type HookResult, type Outcome, REQUEST_DESCRIPTOR, type Request } from "./protocol.ts";
import { createRemoteContext } from "./remote-context.ts";
import { runWatchdog, startWatchdog } from "./watchdog.ts";

/** The main function of a plugin's process, and of its watchdog thread. It takes one request at a time. */
export function servePlugin(importModule: PluginSources["importModule"]): void {
  if (!isMainThread) {
    runWatchdog();
    return;
  }
  const [, file = "", , enginePid] = process.argv;
  const watchdog = startWatchdog(file, Number(enginePid));
  const server = new PluginServer(importModule);
  const reportFault = (error: unknown): void => sendMessage({ kind: "fault", cause: String(messageOf(error)) });
  process.on("uncaughtException", reportFault).on("unhandledRejection", reportFault);

  const input = new Socket({ fd: REQUEST_DESCRIPTOR, readable: true, writable: false });
  const requests = createInterface({ input }).on("close", endProcessGroup).on("error", endProcessGroup);
  requests.on("line", async (line) => {
    watchdog.setHasRequest(true);
    const outcome = await server.answer(JSON.parse(line) as Request).then((value) => ({ value }), wrapError);
    // Node tells of a stray rejection only now, and the engine may not wait for it after the outcome.
    await nextTurn();
    sendOutcome(outcome);
    watchdog.setHasRequest(false);
  });
  sendOutcome({});
}

function sendOutcome(outcome: Outcome): void {
  try {
    sendMessage({ kind: "outcome", outcome });
  } catch (error) {
    sendMessage({ kind: "outcome", outcome: wrapError(error) });
  }
}

class PluginServer {
  readonly #importModule: PluginSources["importModule"];
  #loaded: { plugin: Plugin; specifier: string } | undefined;
  #options: unknown;
  #env: Environment = { ...process.env };

  constructor(importModule: PluginSources["importModule"]) {
    this.#importModule = importModule;
  }

  async answer(request: Request): Promise<unknown> {
    if (request.kind === "import") {
      const { origin } = request;
      const module = await importOthersModule(origin, { importModule: this.#importModule });
      this.#loaded = { plugin: checkPlugin(module), specifier: origin.specifier };
      return summarizePlugin(this.#loaded.plugin);
    }
    if (request.kind === "files") return (await import("./loaded-files.ts")).listLoadedFiles();
    if (!this.#loaded) throw new Error("it is not loaded");
    const { plugin, specifier } = this.#loaded;
    switch (request.kind) {
      case "configure":
        this.#options = await prepareOptions(plugin, request.entry);
        return undefined;
      case "hook":
        return this.#runHook(plugin, request);
      case "commands":
        return checkedCommands(await plugin.commands?.());
      case "schema":
        return (await import("../inspect-plugin.ts")).makeJsonSchema(plugin);
      case "inspect": {
        const { inspectPlugin } = await import("../inspect-plugin.ts");
        const locate: Locate = (path) => askEngine({ kind: "locate", path }) as string | undefined;
        return inspectPlugin(plugin, specifier, request.options, locate);
      }
    }
  }

  async #runHook(plugin: Plugin, { hook, data }: Extract<Request, { kind: "hook" }>): Promise<HookResult> {
    this.#followEnvironment(data.env);
    const { context, listChanges } = createRemoteContext(data, this.#options);
    const result = checkHookResult(hook, await callHook(plugin, hook, context));
    // A report's data has keys of the plugin's own, and is plain JSON already.
    return { value: hook === "reportStatus" ? result : copyResult(result), changes: listChanges() };
  }

  /** Applies only what differs from the last event's, so that the variables which the plugin has set stay. */
  #followEnvironment(env: Environment): void {
    for (const name of Object.keys({ ...this.#env, ...env })) {
      if (env[name] === this.#env[name]) continue;
      if (env[name] === undefined) delete process.env[name];
      else process.env[name] = env[name];
    }
    this.#env = { ...env };
  }
}

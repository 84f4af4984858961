import { type Block, type Event, messageOf, type Objection, oneLine, type Verdict } from "@cuecard/core";
import type { PluginEntry } from "../config/compiled-config.ts";
import { HOOK_LIMIT_MS, TimeoutError } from "../plugins/deadline.ts";
import type { ContextHook } from "../plugins/load-plugin.ts";
import { type OpenedPlugin, openPlugin } from "../plugins/open-plugin.ts";
import { checkedBlocks, checkedObjection, checkedVerdict } from "../plugins/results.ts";
import { failClosed } from "./fail-closed.ts";
import { type EventScope, pluginContext } from "./plugin-context.ts";
import { retrySlowHooks, runUnlessSlow } from "./timeouts.ts";
import { withoutArguments } from "./without-arguments.ts";

/** What one plugin made of an event. */
export interface Outcome {
  name: string;
  /** Left out unless `blocks()` ran and succeeded. */
  blocks?: Block[] | undefined;
  verdict?: Verdict | undefined;
  objection?: Objection | undefined;
}

/** Runs the plugins whose filters match, or all of them. The outcomes are in the order of the config. */
export async function runPlugins(scope: EventScope, all: boolean): Promise<Outcome[]> {
  const { event, conversation } = scope;
  const { plugins, userGuards } = conversation.config;
  const due = [...plugins, ...userGuards].filter((entry) => hasWork(entry, event) && (all || matches(entry, event)));
  if (all || event.kind === "prompt") retrySlowHooks(conversation);
  const outcomes = new Map<PluginEntry, Outcome | Promise<Outcome>>();
  // Built-ins finish first, so no other plugin can use up their time. The rest overlap, so their waits do not add up.
  for (const entry of due) if (entry.kind === "given") outcomes.set(entry, await runPlugin(entry, scope));
  return Promise.all(due.map((entry) => outcomes.get(entry) ?? runPlugin(entry, scope)));
}

/** Runs only the guards, for a project that the event does not belong to. */
export function runGuards(scope: EventScope): Promise<Outcome[]> {
  const { plugins, userGuards } = scope.conversation.config;
  const guards = [...plugins, ...userGuards].filter(
    (entry) => entry.hooks.includes("guard") && matches(entry, scope.event),
  );
  return Promise.all(guards.map((entry) => runPlugin({ ...entry, hooks: ["guard"] }, scope)));
}

function hasWork({ hooks }: PluginEntry, { kind }: Event): boolean {
  if (hooks.includes("observe") || hooks.includes(kind === "stop" ? "stop" : "blocks")) return true;
  return kind === "before-tool" && hooks.includes("guard");
}

function matches({ events, paths }: PluginEntry, { kind, action }: Event): boolean {
  if (events && !events.includes(kind)) return false;
  // A directory that is written whole may hold files that fit, beyond those listed.
  if (!paths || !action || action.trees?.length) return true;
  const named = [...action.reads, ...action.writes, ...action.searches, ...(action.mentions ?? [])];
  return paths.map((source) => new RegExp(source, "i")).some((glob) => named.some((path) => glob.test(path)));
}

async function runPlugin(entry: PluginEntry, scope: EventScope): Promise<Outcome> {
  const plugin = await openPlugin(entry, scope.conversation.project.sources);
  try {
    const outcome = await runHooks(plugin, entry, scope);
    const fault = plugin.takeFault();
    if (fault !== undefined) reportFailure(entry, scope, undefined, fault);
    return outcome;
  } finally {
    plugin.close();
  }
}

async function runHooks(plugin: OpenedPlugin, entry: PluginEntry, scope: EventScope): Promise<Outcome> {
  const { conversation, event } = scope;
  const outcome: Outcome = { name: entry.name };
  let late: TimeoutError | undefined;
  const attempt = async <T>(what: string, work: () => Promise<T>): Promise<{ value: T } | undefined> => {
    try {
      if (late) throw late;
      return { value: await runUnlessSlow(conversation, `${entry.name} ${what}`, work) };
    } catch (error) {
      if (error instanceof TimeoutError) late = error;
      reportFailure(entry, scope, what, error);
      return undefined;
    }
  };

  const load = async (): Promise<string[]> => {
    const { hooks } = await plugin.load();
    await plugin.configure(entry);
    return hooks;
  };
  const call = <T>(hook: ContextHook, check: (result: unknown) => T) =>
    attempt(`${hook}()`, async () => {
      const { context, keep } = pluginContext(scope, entry);
      const result = check(await plugin.call(hook, context, HOOK_LIMIT_MS));
      keep();
      return result;
    });

  const loaded = entry.failure ? undefined : (await attempt("loading", load))?.value;
  // An entry may run with only some of its plugin's hooks.
  const hooks = loaded && entry.hooks.filter((hook) => loaded.includes(hook));
  if (hooks?.includes("observe")) await call("observe", () => undefined);
  if (event.kind === "before-tool" && event.action && entry.hooks.includes("guard")) {
    const judged = hooks && (await call("guard", checkedVerdict));
    outcome.verdict = judged ? judged.value : failClosed(entry, event.action);
  }
  if (event.kind === "stop") {
    if (hooks?.includes("stop")) outcome.objection = (await call("stop", checkedObjection))?.value;
  } else if (hooks?.includes("blocks")) outcome.blocks = (await call("blocks", checkedBlocks))?.value;
  return outcome;
}

/** `what` is left out for a failure outside any hook, such as in a timer. */
function reportFailure(
  entry: PluginEntry,
  { conversation, event }: EventScope,
  what: string | undefined,
  error: unknown,
): void {
  const how = what ? `in ${what} and was skipped` : "outside its hooks and was stopped";
  const cause = oneLine(withoutArguments(messageOf(error), event.action), 300).replace(/\.$/, "");
  conversation.report(
    {
      severity: "warning",
      code: error instanceof TimeoutError ? "plugin_timeout" : "plugin_failed",
      message: `Plugin ${entry.name} failed ${how}: ${cause}.`,
      target: `plugins.${entry.specifier}`,
      fix: `Mend or update it, or run: cuecard remove ${entry.specifier}`,
    },
    `failed ${entry.name}`,
  );
}

import {
  type Action,
  type DeliveredBlock,
  type Diagnostic,
  type EngineInput,
  type Event,
  MAIN_AGENT,
  messageOf,
  type Reply,
  type StatusReport,
} from "@cuecard/core";
import type { PluginEntry } from "./config/compiled-config.ts";
import { createScope, type EventScope, pluginContext } from "./event/plugin-context.ts";
import { dryRun } from "./event/run-transaction.ts";
import { withPlugin } from "./plugins/open-plugin.ts";
import { checkedDiagnostics, checkedStatusReport } from "./plugins/results.ts";
import type { Project } from "./project.ts";

export interface Preview {
  blocks: DeliveredBlock[];
  /** What the user would be shown, apart from the diagnostics. */
  messages: string[];
  diagnostics: Diagnostic[];
}

export interface Explanation extends Preview {
  decision: Reply["decision"];
  reasons: string[];
}

const CHECK_LIMIT_MS = 30_000;
const START: EngineInput = { event: { kind: "start", source: "new" } };

/** The project as a dry run sees it: everything is delivered as soon as it applies, and `ask` stays `ask`. */
function forDryRun(project: Project): Project {
  const contextPoints = ["start", "prompt", "before-tool", "after-tool", "request"] as const;
  return { ...project, host: { ...project.host, contextPoints: [...contextPoints], ask: true } };
}

function gather(replies: Reply[]): Preview {
  const diagnostics = replies.flatMap((reply) => reply.diagnostics);
  const messages = replies.flatMap((reply) =>
    reply.messages.slice(0, reply.messages.length - reply.diagnostics.length),
  );
  return { blocks: replies.flatMap((reply) => reply.blocks), messages, diagnostics };
}

/** Takes `inputs`, and then as many more as the blocks need that one delivery had no room for. */
async function drain<R extends Reply>(send: (input: EngineInput) => Promise<R>, inputs: EngineInput[]): Promise<R[]> {
  const replies: R[] = [];
  for (const input of inputs) replies.push(await send(input));
  do replies.push(await send({}));
  while (replies.at(-1)?.context);
  return replies;
}

/** What a new conversation gets. */
export async function preview(project: Project, prompt?: string): Promise<Preview> {
  const config = await project.loadConfig({ dryRun: true, retry: true });
  if (!config.enabled) return { blocks: [], messages: [], diagnostics: config.problems };
  const inputs: EngineInput[] = [START, { event: { kind: "prompt", prompt: prompt ?? "", typed: true } }];
  return dryRun(forDryRun(project), config, async ({ send }) => gather(await drain(send, inputs)));
}

/** What a tool call would meet, as the first of a new conversation. */
export async function explain(project: Project, action: Partial<Action>, cwd: string): Promise<Explanation> {
  const config = await project.loadConfig({ dryRun: true, retry: true });
  if (!config.enabled) return { decision: "none", reasons: [], blocks: [], messages: [], diagnostics: config.problems };
  return dryRun(forDryRun(project), config, async ({ send }) => {
    const started = gather(await drain(send, [START]));
    const before = await send({ event: { kind: "before-tool", action, cwd } });
    const after: EngineInput[] = [{ event: { kind: "after-tool", action, cwd, succeeded: true } }];
    const met = gather([before, ...(await drain(send, before.decision === "deny" ? [] : after))]);
    const diagnostics = [...started.diagnostics, ...met.diagnostics];
    return { decision: before.decision, reasons: before.reasons, ...met, diagnostics };
  });
}

/** The problems of the config, the stored state and the plugins, and the plugins' own findings. */
export async function check(project: Project): Promise<Diagnostic[]> {
  const config = await project.loadConfig({ dryRun: true, retry: true });
  if (!config.enabled) return config.problems;
  return dryRun(forDryRun(project), config, async ({ send, state: conversation }) => {
    const { diagnostics } = gather(await drain(send, [START]));
    const event: Event = { kind: "start", conversation: conversation.id, agent: MAIN_AGENT };
    const scope = createScope(conversation, conversation.agent(MAIN_AGENT), event, project.root);
    for (const entry of config.plugins) {
      if (!entry.failure && entry.hooks.includes("check")) diagnostics.push(...(await runCheck(entry, scope)));
    }
    const all = [...diagnostics, ...conversation.takeReported()];
    return [...new Map(all.map((diagnostic) => [diagnostic.message, diagnostic])).values()];
  });
}

/** What the plugins add to `cuecard status`, by their names. `cwd` is where the user is. */
export async function collectStatus(
  project: Project,
  cwd: string,
): Promise<{ reports: Record<string, StatusReport>; diagnostics: Diagnostic[] }> {
  const config = await project.loadConfig({ dryRun: true });
  return dryRun(project, config, async ({ state: conversation }) => {
    const event: Event = { kind: "start", conversation: conversation.id, agent: MAIN_AGENT };
    const scope = createScope(conversation, conversation.agent(MAIN_AGENT), event, cwd);
    const reports: Record<string, StatusReport> = {};
    for (const entry of config.plugins) {
      if (entry.failure || !entry.hooks.includes("reportStatus")) continue;
      try {
        reports[entry.name] = checkedStatusReport(await callSlowHook(entry, scope, "reportStatus"));
      } catch (error) {
        conversation.report(describeFailure(entry, "reportStatus", error));
      }
    }
    return { reports, diagnostics: conversation.takeReported() };
  });
}

async function runCheck(entry: PluginEntry, scope: EventScope): Promise<Diagnostic[]> {
  try {
    return checkedDiagnostics(await callSlowHook(entry, scope, "check"));
  } catch (error) {
    return [describeFailure(entry, "check", error)];
  }
}

function callSlowHook(entry: PluginEntry, scope: EventScope, hook: "check" | "reportStatus"): Promise<unknown> {
  return withPlugin(entry, scope.conversation.project.sources, async (plugin) => {
    await plugin.configure(entry);
    return plugin.call(hook, pluginContext(scope, entry).context, CHECK_LIMIT_MS);
  });
}

function describeFailure(entry: PluginEntry, hook: string, error: unknown): Diagnostic {
  const message = `Plugin ${entry.name} failed in ${hook}(): ${messageOf(error)}`;
  return { severity: "warning", code: "plugin_failed", message, target: `plugins.${entry.specifier}` };
}

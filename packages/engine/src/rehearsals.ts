import {
  type Action,
  type DeliveredBlock,
  type Diagnostic,
  type Event,
  MAIN_AGENT,
  messageOf,
  type Reply,
} from "@cuecard/core";
import type { Step } from "@cuecard/core/internal";
import type { PluginEntry } from "./config/setup.ts";
import { callPlugin, loadPlugin } from "./plugins/load-plugin.ts";
import { checkedDiagnostics } from "./plugins/results.ts";
import type { Project } from "./project.ts";
import { rehearse } from "./turn/exchange.ts";
import { type Occasion, occasionFor, pluginContext } from "./turn/plugin-context.ts";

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
const START: Step = { event: { kind: "start", source: "new" } };

/** The project as a dry run sees it: everything is delivered as soon as it applies, and `ask` stays `ask`. */
function staged(project: Project): Project {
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

/** Takes `steps`, and then as many more as the blocks need that one delivery had no room for. */
async function drain<R extends Reply>(take: (step: Step) => Promise<R>, steps: Step[]): Promise<R[]> {
  const replies: R[] = [];
  for (const step of steps) replies.push(await take(step));
  do replies.push(await take({}));
  while (replies.at(-1)?.context);
  return replies;
}

/** What a new conversation gets. */
export async function preview(project: Project, prompt?: string): Promise<Preview> {
  const setup = await project.setup({ dryRun: true, retry: true });
  if (!setup.enabled) return { blocks: [], messages: [], diagnostics: setup.problems };
  const steps: Step[] = [START, { event: { kind: "prompt", prompt: prompt ?? "", typed: true } }];
  return rehearse(staged(project), setup, async ({ take }) => gather(await drain(take, steps)));
}

/** What a tool call would meet, as the first of a new conversation. */
export async function explain(project: Project, action: Partial<Action>, cwd: string): Promise<Explanation> {
  const setup = await project.setup({ dryRun: true, retry: true });
  if (!setup.enabled) return { decision: "none", reasons: [], blocks: [], messages: [], diagnostics: setup.problems };
  return rehearse(staged(project), setup, async ({ take }) => {
    const started = gather(await drain(take, [START]));
    const before = await take({ event: { kind: "before-tool", action, cwd } });
    const after: Step[] = [{ event: { kind: "after-tool", action, cwd, succeeded: true } }];
    const met = gather([before, ...(await drain(take, before.decision === "deny" ? [] : after))]);
    const diagnostics = [...started.diagnostics, ...met.diagnostics];
    return { decision: before.decision, reasons: before.reasons, ...met, diagnostics };
  });
}

/** The problems of the config, the stored state and the plugins, and the plugins' own findings. */
export async function check(project: Project): Promise<Diagnostic[]> {
  const setup = await project.setup({ dryRun: true, retry: true });
  if (!setup.enabled) return setup.problems;
  return rehearse(staged(project), setup, async ({ take, session }) => {
    const { diagnostics } = gather(await drain(take, [START]));
    const event: Event = { kind: "start", conversation: session.id, agent: MAIN_AGENT };
    const occasion = occasionFor(session, session.agent(MAIN_AGENT), event, project.root);
    for (const entry of setup.plugins) {
      if (!entry.failure && entry.hooks.includes("check")) diagnostics.push(...(await findingsOf(entry, occasion)));
    }
    const all = [...diagnostics, ...session.takeReported()];
    return [...new Map(all.map((diagnostic) => [diagnostic.message, diagnostic])).values()];
  });
}

async function findingsOf(entry: PluginEntry, occasion: Occasion): Promise<Diagnostic[]> {
  const { sources } = occasion.session.project;
  try {
    const [plugin, options] = await loadPlugin(entry, sources);
    const { context } = pluginContext(occasion, entry, options);
    return checkedDiagnostics(await callPlugin(entry, sources, () => plugin.check?.(context), CHECK_LIMIT_MS));
  } catch (error) {
    const message = `Plugin ${entry.name} failed in check(): ${messageOf(error)}`;
    return [{ severity: "warning", code: "plugin_failed", message, target: `plugins.${entry.specifier}` }];
  }
}

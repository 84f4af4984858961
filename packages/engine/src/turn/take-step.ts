import { resolve } from "node:path";
import { type Diagnostic, type Event, MAIN_AGENT, type Reply } from "@cuecard/core";
import { correct, defuse, emptyLedger, forget, type Step, settle, sizeOf } from "@cuecard/core/internal";
import { resolveAction } from "../action/resolve-action.ts";
import type { AgentRecord } from "../state/formats.ts";
import { beginInvocations, endInvocations } from "../state/invocations.ts";
import { Courier } from "./deliver.ts";
import { judge, PASS } from "./judge.ts";
import { configBlocks, splicedBlocks } from "./own-blocks.ts";
import { type Occasion, occasionFor } from "./plugin-context.ts";
import { type Outcome, runPlugins } from "./run-plugins.ts";
import type { Session } from "./session.ts";

/** A reply, with the guards' reasons one by one. */
export interface FullReply extends Reply {
  reasons: string[];
}

export const silence = (): Reply => ({
  context: "",
  blocks: [],
  decision: "none",
  reason: "",
  messages: [],
  diagnostics: [],
});

/** Event → plugins → reconcile → fit to budget → reply. */
export async function takeStep(session: Session, step: Step): Promise<FullReply> {
  const { setup, project } = session;
  const agentId = step.agent ?? MAIN_AGENT;
  const agent = session.agent(agentId);
  const logged = session.log.length;
  const kind = step.event?.kind;
  if (step.event?.window) session.record.window = step.event.window;
  if (kind === "start" || kind === "compacted") session.record.reach = undefined;
  for (const problem of setup.problems) session.report(problem, `${problem.message} ${Object.values(setup.watched)}`);
  updateLedger(agent, step);

  const occasion = await occasionOf(session, agent, agentId, step);
  const isAllDue = kind === "start" || kind === "compacted" || (agent.setup !== setup.revision && kind !== "stop");
  const outcomes = occasion ? await runPlugins(occasion, isAllDue) : [];
  if (occasion && isAllDue) agent.setup = setup.revision;
  const action = kind === "before-tool" ? occasion?.event.action : undefined;
  const judgement = action ? judge(session, action, outcomes, project.host.ask && step.canAsk !== false) : PASS;

  const invoker = { conversation: session.id, agent: agentId, host: project.host.id };
  const invokes = occasion?.event.action?.invokes;
  if (invokes && kind === "before-tool" && judgement.decision !== "deny") {
    beginInvocations(session.transaction, invoker, invokes);
  }
  if (invokes && kind === "after-tool") endInvocations(session.transaction, invoker, invokes);
  if (kind === "stop") endInvocations(session.transaction, invoker);

  const reply: FullReply = {
    ...silence(),
    decision: judgement.decision,
    reason: judgement.reason,
    reasons: judgement.reasons,
  };
  if (kind === "stop") raiseObjections(session, outcomes, step.event?.repeated === true, reply);
  else {
    const courier = new Courier(session, agentId, agent.ledger);
    for (const { name, blocks } of outcomes) if (blocks) courier.offer(name, blocks);
    for (const [name, blocks] of judgement.blocks) courier.add(name, blocks);
    courier.offer("config", configBlocks(session));
    courier.offer("inject", splicedBlocks(session, agent));
    courier.arrange();
    const hasBlocks = judgement.blocks.some(([, blocks]) => blocks.length > 0);
    deliver(session, step, courier, reply, hasBlocks);
    settle(agent.ledger);
    reply.messages.push(...courier.messages);
  }

  reply.diagnostics = session.takeReported();
  reply.messages.push(...reply.diagnostics.map(inWords));
  const origin = { host: project.host.id, conversation: session.id, agent: agentId, event: kind ?? "request" };
  for (const entry of session.log.slice(logged)) Object.assign(entry, origin);
  return reply;
}

export const inWords = ({ message, fix }: Diagnostic): string => (fix ? `${message} ${fix}` : message);

function updateLedger(agent: AgentRecord, { event, sight }: Step): void {
  const isCleared = event?.kind === "start" && event.source === "clear";
  if (isCleared) Object.assign(agent, { ledger: emptyLedger(), spliced: [] });
  if (isCleared || event?.kind === "compacted") agent.state = {};
  // A `once` block that is still owed may tell of what was rewound.
  if (event?.cause === "rewind")
    agent.ledger.wanted = agent.ledger.wanted.filter(({ lifetime }) => lifetime !== "once");
  if (sight) correct(agent.ledger, sight);
  else if (event?.kind === "compacted") forget(agent.ledger);
  settle(agent.ledger);
}

async function occasionOf(session: Session, agent: AgentRecord, id: string, step: Step): Promise<Occasion | undefined> {
  // An agent first met at a request has had no event to run the plugins on.
  const given =
    step.event ?? (agent.setup === undefined ? { kind: "start" as const, source: "new" as const } : undefined);
  if (!given) return undefined;
  const { root, runtimePaths } = session.project;
  const { action, cwd: directory = root, ...facts } = given;
  const cwd = resolve(root, directory);
  const event: Event = { ...facts, conversation: session.id, agent: id };
  if (event.kind === "before-tool" || event.kind === "after-tool") {
    const surroundings = { root, cwd, tool: event.tool, tools: session.setup.tools, runtimePaths };
    event.action = await resolveAction(action ?? { effect: "unknown" }, surroundings);
  }
  return occasionFor(session, agent, event, cwd);
}

function deliver(session: Session, step: Step, courier: Courier, reply: Reply, refusalHasBlocks: boolean): void {
  const points: string[] = session.project.host.contextPoints;
  const point = step.event?.kind ?? "request";
  // With no ledger to go by, every tool call would bring every block.
  if (step.deliver === false || (session.mode === "unsaved" && point.endsWith("-tool"))) return;
  const watched = step.sight !== undefined || step.watched === true || points.includes("request");
  const { tokens, cap } = session.limits;
  if (points.includes(point)) Object.assign(reply, courier.send({ tokens, cap }, watched));
  else if (refusalHasBlocks && !points.includes("request")) {
    const room = cap && { ...cap, size: cap.size - sizeOf(reply.reason, cap) };
    const { context, blocks } = courier.send({ tokens, cap: room }, watched);
    Object.assign(reply, { reason: reply.reason + context, blocks });
  }
}

function raiseObjections(session: Session, outcomes: Outcome[], repeated: boolean, reply: Reply): void {
  const canBlock = session.project.host.stop && !repeated && session.mode !== "unsaved";
  const reasons: string[] = [];
  for (const { name, objection } of outcomes) {
    if (!objection || !session.spend(`objected ${name} ${objection.cause}`)) continue;
    const level = canBlock ? objection.level : "warn";
    (level === "block" ? reasons : reply.messages).push(defuse(objection.reason));
    session.log.push({ what: "objected", subject: name, why: `${level}: ${objection.reason}` });
  }
  if (reasons.length > 0) reply.objection = reasons.join("\n");
}

import { resolve } from "node:path";
import { type Diagnostic, type EngineInput, type Event, MAIN_AGENT, type Reply } from "@cuecard/core";
import { correct, emptyLedger, forget, measure, settle } from "@cuecard/core/internal";
import { mayRunElsewhere } from "../action/invocations.ts";
import { describeOtherTool } from "../action/other-tools.ts";
import { resolveAction } from "../action/resolve-action.ts";
import { findEarlierRoots, noteAnchor } from "../state/anchors.ts";
import { refreshBackup } from "../state/backup.ts";
import type { AgentRecord } from "../state/formats.ts";
import { beginInvocations, endInvocations } from "../state/invocations.ts";
import { noteActivity } from "./activity.ts";
import type { ConversationState } from "./conversation-state.ts";
import { DeliveryQueue } from "./delivery-queue.ts";
import { judge, PASS } from "./judge.ts";
import { judgeInOtherCheckouts } from "./other-checkouts.ts";
import { configBlocks, injectedBlocks } from "./own-blocks.ts";
import { createScope, type EventScope } from "./plugin-context.ts";
import { type Outcome, runPlugins } from "./run-plugins.ts";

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

const GUARDS_UNKNOWN: Diagnostic = {
  severity: "warning",
  code: "config_guards_unknown",
  message: "Until the config is mended, its guards are not known, so every write stops for your decision.",
};

/** Event → plugins → reconcile → fit to budget → reply. */
export async function handleInput(conversation: ConversationState, input: EngineInput): Promise<FullReply> {
  const { config, project } = conversation;
  const agentId = input.agent ?? MAIN_AGENT;
  const agent = conversation.agent(agentId);
  conversation.latestAgent = agentId;
  const logged = conversation.log.length;
  const kind = input.event?.kind;
  if (input.event?.window) conversation.record.window = input.event.window;
  if (kind === "start" || kind === "compacted") conversation.record.reach = undefined;
  for (const problem of config.problems)
    conversation.report(problem, `${problem.message} ${Object.values(config.watched)}`);
  if (config.unknownGuards && conversation.mode !== "dry-run") conversation.report(GUARDS_UNKNOWN);
  if (project.stateWarning) conversation.report(project.stateWarning);
  noteWhereabouts(conversation);
  noteActivity(conversation, input);
  updateLedger(agent, input);

  const scope = await resolveEvent(conversation, agent, agentId, input);
  const isAllDue = kind === "start" || kind === "compacted" || (agent.setup !== config.revision && kind !== "stop");
  const outcomes = scope ? await runPlugins(scope, isAllDue) : [];
  if (scope && isAllDue) agent.setup = config.revision;
  const action = kind === "before-tool" ? scope?.event.action : undefined;
  const foreign = scope && action ? await judgeInOtherCheckouts(scope, action) : [];
  const canAsk = project.host.ask && input.canAsk !== false;
  const judgement = action ? judge(conversation, action, { outcomes, foreign }, canAsk) : PASS;
  if (judgement.decision !== "none") agent.refusals = (agent.refusals ?? 0) + 1;
  if (scope && judgement.decision !== "deny") trackInvocations(scope);
  if (scope) backUpState(scope, isAllDue);

  const reply: FullReply = {
    ...silence(),
    decision: judgement.decision,
    reason: judgement.reason,
    reasons: judgement.reasons,
  };
  if (kind === "stop") raiseObjections(conversation, outcomes, input.event?.repeated === true, reply);
  else {
    const queue = new DeliveryQueue(conversation, agentId, agent.ledger);
    for (const { name, blocks } of outcomes) if (blocks) queue.offer(name, blocks);
    for (const [name, blocks] of judgement.blocks) queue.add(name, blocks);
    queue.offer("config", configBlocks(conversation));
    queue.offer("inject", injectedBlocks(conversation, agent));
    queue.arrange();
    const hasBlocks = judgement.blocks.some(([, blocks]) => blocks.length > 0);
    deliver(conversation, input, queue, reply, hasBlocks);
    settle(agent.ledger);
    reply.messages.push(...queue.messages);
  }

  reply.diagnostics = conversation.takeReported();
  reply.messages.push(...reply.diagnostics.map(formatDiagnostic));
  const origin = { host: project.host.id, conversation: conversation.id, agent: agentId, event: kind ?? "request" };
  for (const entry of conversation.log.slice(logged)) Object.assign(entry, origin);
  return reply;
}

export const formatDiagnostic = ({ message, fix }: Diagnostic): string => (fix ? `${message} ${fix}` : message);

/** Notes which config a conversation runs on, and which of the clone's other worktrees it has come from. */
function noteWhereabouts({ project, config, record, transaction, id }: ConversationState): void {
  if (record.anchor === config.anchor) return;
  record.anchor = config.anchor;
  noteAnchor(transaction, id, config.anchor);
  const earlierRoots = project.stateDirectory ? findEarlierRoots(project.root, id) : [];
  if (earlierRoots.length > 0) record.earlierRoots = earlierRoots;
}

/** A cuecard command in the agent's sandbox, or an earlier release, has not made its own backup. */
function backUpState({ conversation, event }: EventScope, isFirst: boolean): void {
  const { stateDirectory } = conversation.project;
  if (!stateDirectory || conversation.mode !== "saved") return;
  if (event.kind === "after-tool" && event.action?.invokes) refreshBackup(stateDirectory, ["data", "records"]);
  else if (isFirst || event.kind === "stop") refreshBackup(stateDirectory, ["data"]);
}

function updateLedger(agent: AgentRecord, { event, scan }: EngineInput): void {
  const isCleared = event?.kind === "start" && event.source === "clear";
  if (isCleared) Object.assign(agent, { ledger: emptyLedger(), spliced: [] });
  if (isCleared || event?.kind === "compacted") agent.state = {};
  if (event?.cause === "rewind") {
    // A `once` block that is still owed may tell of what was rewound.
    agent.ledger.wanted = agent.ledger.wanted.filter(({ lifetime }) => lifetime !== "once");
  }
  if (scan) correct(agent.ledger, scan);
  else if (event?.kind === "compacted") forget(agent.ledger);
  settle(agent.ledger);
}

async function resolveEvent(
  conversation: ConversationState,
  agent: AgentRecord,
  id: string,
  input: EngineInput,
): Promise<EventScope | undefined> {
  // An agent first met at a request has had no event to run the plugins on.
  const given =
    input.event ?? (agent.setup === undefined ? { kind: "start" as const, source: "new" as const } : undefined);
  if (!given) return undefined;
  const { root, env, runtimePaths } = conversation.project;
  const { action = { effect: "unknown" }, toolInput = {}, cwd: directory = root, ...facts } = given;
  const cwd = resolve(root, directory);
  const event: Event = { ...facts, conversation: conversation.id, agent: id };
  if (event.kind === "before-tool" || event.kind === "after-tool") {
    const surroundings = { root, cwd, env, tool: event.tool, commands: conversation.config.commands, runtimePaths };
    const other = describeOtherTool(
      { tool: event.tool ?? "", input: toolInput, action },
      conversation.config.tools,
      root,
    );
    event.action = await resolveAction(other ?? action, surroundings);
  }
  return createScope(conversation, agent, event, cwd);
}

/** Lets a cuecard command find out that this agent is the one running it. */
function trackInvocations({ conversation, event }: EventScope): void {
  const { transaction, project } = conversation;
  const invoker = { conversation: conversation.id, agent: event.agent, host: project.host.id };
  const invokes = event.action?.invokes;
  if (event.action && invokes && event.kind === "before-tool") {
    beginInvocations(transaction, invoker, invokes, mayRunElsewhere(event.action));
  }
  if (invokes && event.kind === "after-tool") endInvocations(transaction, invoker, invokes);
  if (event.kind === "stop") endInvocations(transaction, invoker);
}

function deliver(
  conversation: ConversationState,
  input: EngineInput,
  queue: DeliveryQueue,
  reply: Reply,
  refusalHasBlocks: boolean,
): void {
  const points: string[] = conversation.project.host.contextPoints;
  const point = input.event?.kind ?? "request";
  // With no ledger to go by, every tool call would bring every block.
  if (input.deliver === false || (conversation.mode === "unsaved" && point.endsWith("-tool"))) return;
  const watched = input.scan !== undefined || input.watched === true || points.includes("request");
  const { limits } = conversation;
  const { cap } = limits;
  if (points.includes(point)) Object.assign(reply, queue.send(limits, watched));
  else if (refusalHasBlocks && !points.includes("request")) {
    const room = cap && { ...cap, size: cap.size - measure(reply.reason, cap) };
    const { context, blocks } = queue.send({ ...limits, cap: room }, watched);
    Object.assign(reply, { reason: reply.reason + context, blocks });
  }
}

function raiseObjections(conversation: ConversationState, outcomes: Outcome[], repeated: boolean, reply: Reply): void {
  const canBlock = conversation.project.host.stop && !repeated && conversation.mode !== "unsaved";
  const reasons: string[] = [];
  for (const { name, objection } of outcomes) {
    if (!objection || !conversation.doOnce(`objected ${name} ${objection.cause}`)) continue;
    const level = canBlock ? objection.level : "warn";
    (level === "block" ? reasons : reply.messages).push(conversation.defuse(objection.reason));
    conversation.log.push({ what: "objected", subject: name, why: `${level}: ${objection.reason}` });
  }
  if (reasons.length > 0) reply.objection = reasons.join("\n");
}

import { isDeepStrictEqual } from "node:util";
import { type Conversation, type EngineInput, isRecord, MAIN_AGENT, messageOf, type Reply } from "@cuecard/core";
import type { HookAdapter } from "./adapter.ts";
import type { HookRequest, HostDefinition } from "./definition.ts";
import type { Installer } from "./installer.ts";

/** A payload that the real host sent, with what cuecard should make of it. */
export interface RecordedPayload {
  /** What a problem calls it. */
  name: string;
  payload: unknown;
  /** Keys that the last event made of it must have. Left out, the adapter must not know the payload. */
  event?: EngineInput["event"];
}

const SILENCE: Reply = { context: "", blocks: [], decision: "none", reason: "", messages: [], diagnostics: [] };
const SAMPLE_TEXT = "Sample text from the conformance kit";
const RUBBISH = [undefined, null, "text", [], {}];

/**
 * Checks a host definition against payloads recorded from the real host, with no project and no real host.
 * Gives one sentence for each problem, so a test expects an empty list.
 */
export async function checkHost(host: HostDefinition, recorded: RecordedPayload[]): Promise<string[]> {
  const problems = checkInstaller(await host.installer());
  const adapter = await host.adapter();
  if (adapter.kind !== "hook") return problems;

  for (const payload of RUBBISH) {
    const name = `The payload ${JSON.stringify(payload)}`;
    problems.push(...(await checkPayload(host, adapter, { name, payload })));
  }
  for (const each of recorded) problems.push(...(await checkPayload(host, adapter, each)));
  const isCovered = (kind: string): boolean => recorded.some(({ event }) => event?.kind === kind);
  const missing = ["prompt", "before-tool"].filter((kind) => !isCovered(kind));
  return [...problems, ...missing.map((kind) => `No recorded payload is a ${kind} event.`)];
}

function checkInstaller({ patches }: Installer): string[] {
  const problems = patches.flatMap(({ file, add, remove }) => {
    const added = add("", {});
    if (add(added, {}) !== added) return [`Installing twice changes ${file} twice.`];
    return remove(added) === "" ? [] : [`Uninstalling leaves something in ${file}.`];
  });
  return patches.some(({ add }) => add("", {}) !== "") ? problems : [...problems, "Installing writes nothing."];
}

async function checkPayload(host: HostDefinition, adapter: HookAdapter, recorded: RecordedPayload): Promise<string[]> {
  const request = { host: host.capabilities.id, payload: recorded.payload, cwd: "/", env: {}, startedAt: 0 };
  try {
    adapter.findDirectories(request);
    const problems = await findProblems(host, adapter, request, recorded.event);
    return problems.map((problem) => `${recorded.name}: ${problem}.`);
  } catch (error) {
    return [`${recorded.name}: the adapter threw: ${messageOf(error)}`];
  }
}

async function findProblems(
  { capabilities }: HostDefinition,
  adapter: HookAdapter,
  request: HookRequest,
  expected: EngineInput["event"],
): Promise<string[]> {
  if (!adapter.parse(request)) return expected ? ["the adapter does not know it"] : [];
  if (!expected) return ["the adapter should not know it"];

  const problems: string[] = [];
  const { input, output } = await runWithReply(adapter, request, {});
  if (!hasKeys(input?.event, expected)) problems.push(`its event is ${JSON.stringify(input?.event)}`);
  if (output !== "") problems.push("the adapter answers when there is nothing to say");

  const carries = async (reply: Partial<Reply>): Promise<boolean> =>
    (await runWithReply(adapter, request, reply)).output.includes(SAMPLE_TEXT);
  const { kind } = expected;
  const takesContext = kind !== "stop" && capabilities.contextPoints.includes(kind) && input?.deliver !== false;
  if (takesContext && !(await carries({ context: SAMPLE_TEXT }))) problems.push("context is lost");
  if (kind === "stop" && capabilities.stop && !(await carries({ objection: SAMPLE_TEXT }))) {
    problems.push("an objection is lost");
  }
  if (kind === "before-tool") {
    const verdict = { decision: "deny", reason: SAMPLE_TEXT } as const;
    if (!(await carries(verdict))) problems.push("a refusal is lost");
    if (!JSON.stringify(adapter.refuse(request, verdict)).includes(SAMPLE_TEXT))
      problems.push("refuse() loses its reason");
  }
  return problems;
}

/** Runs the adapter on an engine that always gives `reply`. Gives its last input to the engine, and what it prints. */
async function runWithReply(
  adapter: HookAdapter,
  request: HookRequest,
  reply: Partial<Reply>,
): Promise<{ input: EngineInput | undefined; output: string }> {
  const inputs: EngineInput[] = [];
  const memories: Record<string, object> = {};
  const conversation: Conversation<object> = {
    getMemory(agent = MAIN_AGENT) {
      memories[agent] ??= {};
      return memories[agent];
    },
    async send(input) {
      inputs.push(input);
      return { ...SILENCE, ...reply };
    },
  };
  const output = await adapter.parse(request)?.handler(conversation as Conversation<never>);
  return { input: inputs.at(-1), output: JSON.stringify(output) ?? "" };
}

function hasKeys(actual: unknown, expected: unknown): boolean {
  if (!isRecord(actual) || !isRecord(expected)) return isDeepStrictEqual(actual, expected);
  return Object.entries(expected).every(([key, value]) => hasKeys(actual[key], value));
}

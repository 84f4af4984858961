import { isDeepStrictEqual } from "node:util";
import { asFields, asList, type Fields } from "../shared/fields.ts";
import type { ToolCall } from "../shared/tools.ts";
import type { Session } from "./session.ts";
import { HOOK_WAIT_MS, LATE, waitAtMost } from "./time-limits.ts";
import { describeCalls } from "./tool-calls.ts";

export const NOT_JUDGED =
  "cuecard could not check this call within Cline's time limit, so it was not run. Try it once more. If that fails too, ask the user to run: cuecard doctor";

interface Judgement {
  calls: ToolCall[];
  /** The reason to refuse the call, if there is one. */
  refusal: Promise<string | undefined>;
  isLate?: boolean;
}

/** Judges tool calls, and refuses those that cannot be judged in time. */
export class Guard {
  readonly #session: Session;
  /** By the call's id, until the call has ended. */
  readonly #judgements = new Map<unknown, Judgement>();

  constructor(session: Session) {
    this.#session = session;
  }

  /** Begins with the calls in the model's answer, so that each has the time of two hooks. */
  async begin({ snapshot, assistantMessage }: Fields): Promise<void> {
    const parts = asList(asFields(assistantMessage).content).filter(isRunnableCall);
    const refusals = parts.map((part) => this.#judge(snapshot, part, this.#describe(part)).refusal);
    await waitAtMost(HOOK_WAIT_MS, Promise.all(refusals));
  }

  /** The reason to refuse a call that is about to run, if there is one. */
  async findRefusal({ snapshot, toolCall, input }: Fields): Promise<string | undefined> {
    const part = { ...asFields(toolCall), input };
    const calls = this.#describe(part);
    const early = this.#judgements.get(asFields(toolCall).toolCallId);
    // Cline or another plugin may have rewritten the input since the model's answer.
    const judgement =
      early && isDeepStrictEqual(early.calls, calls) ? early : this.#judge(snapshot, part, calls, early);
    const refusal = await waitAtMost(HOOK_WAIT_MS, judgement.refusal);
    if (refusal !== LATE) return refusal;
    judgement.isLate = calls.some(needsJudging);
    return judgement.isLate ? NOT_JUDGED : undefined;
  }

  /** Lets go of a call that has ended. Gives the reason that it was refused for, if it was. */
  async end({ toolCall, result }: Fields): Promise<string | undefined> {
    const id = asFields(toolCall).toolCallId;
    const judgement = this.#judgements.get(id);
    this.#judgements.delete(id);
    if (!judgement || asFields(result).isError !== true) return undefined;
    const refusal = await waitAtMost(judgement.isLate ? HOOK_WAIT_MS : 0, judgement.refusal);
    if (typeof refusal === "string") return refusal;
    return judgement.isLate ? NOT_JUDGED : undefined;
  }

  #describe({ toolName, input }: Fields): ToolCall[] {
    return describeCalls(String(toolName), input, this.#session.cwd);
  }

  /** An `earlier` refusal stands, since some are made only once. */
  #judge(snapshot: unknown, { toolCallId }: Fields, calls: ToolCall[], earlier?: Judgement): Judgement {
    const events = calls.map((call) => ({ kind: "before-tool", ...call }) as const);
    const decide = async (): Promise<string | undefined> => {
      const standing = await earlier?.refusal;
      if (standing !== undefined) return standing;
      const reply = await this.#session.send(snapshot, events);
      return reply?.decision === "deny" ? reply.reason : undefined;
    };
    const judgement = { calls, refusal: decide() };
    this.#judgements.set(toolCallId, judgement);
    return judgement;
  }
}

function needsJudging({ action }: ToolCall): boolean {
  return action.effect !== "none" && action.searches === undefined;
}

/** Cline has already turned down a call of a tool that is not on offer, or one whose input is not JSON. */
function isRunnableCall({ type, metadata }: Fields): boolean {
  return type === "tool-call" && asFields(metadata).inputParseError === undefined;
}

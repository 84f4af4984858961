import type { Call, ModelRequest, Step } from "./calls.ts";
import { waitFor } from "./wait.ts";

/** The scripted model's answer: calls, or else text. */
export interface Move {
  calls: Call[];
  text: string;
  overflow: boolean;
}

interface Subagent {
  task: string;
  steps: Step[];
  ended: boolean;
}

/** Decides what the model answers, and records what it was sent. */
export class Script {
  readonly requests: ModelRequest[] = [];
  #steps: Step[] = [];
  #subagents: Subagent[] = [];

  /** Sets what the main agent does for the next prompt. */
  load(steps: Step[]): void {
    this.#steps = [...steps];
    this.#subagents = [];
  }

  get played(): boolean {
    return this.#steps.length === 0;
  }

  async answer(request: ModelRequest): Promise<Move> {
    if (request.agent === "main") {
      // Some hosts let the parent run on. Holding it back keeps the order of requests the same in every run.
      await waitFor("the subagents to end", () => this.#subagents.every(({ ended }) => ended));
    }
    this.requests.push(request);
    if (request.agent === "summary") return { calls: [], text: "SUMMARY", overflow: false };
    if (request.agent === "main") return this.#play(this.#steps, request);

    const subagent = this.#subagents.find(({ task, ended }) => !ended && request.text.includes(task));
    if (!subagent) throw new Error("A subagent that the script did not start sent a request.");
    const move = await this.#play(subagent.steps, request);
    subagent.ended = move.calls.length === 0;
    return move;
  }

  async #play(steps: Step[], request: ModelRequest): Promise<Move> {
    let overflow = false;
    for (let next = steps.shift(); next && next !== "stop"; next = steps.shift()) {
      const step = typeof next === "function" ? await next(request) : next;
      if (step === "overflow") overflow = true;
      else if (step) return { calls: this.#noteSubagents([step].flat()), text: "", overflow };
    }
    return { calls: [], text: "done", overflow };
  }

  #noteSubagents(calls: Call[]): Call[] {
    for (const call of calls) {
      if ("agent" in call) this.#subagents.push({ task: call.agent, steps: [...call.steps], ended: false });
    }
    return calls;
  }
}

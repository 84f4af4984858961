import type { EventInput } from "@cuecard/core";
import { createEngine, type Engine } from "@cuecard/engine";
import { medians, type Row, scratchDirectory } from "../measure.ts";
import { createRecapEngine, send } from "./replay.ts";

const conversation = "timed";
const LONG_EVENTS = 10_000;
const ROUNDS = 51;

const EVENTS: Record<string, (round: number) => EventInput> = {
  "a read": (round) => ({ kind: "after-tool", conversation, action: { reads: [`src/${round}.ts`] }, succeeded: true }),
  "a write": (round) => ({
    kind: "after-tool",
    conversation,
    action: { writes: [`src/${round}.ts`] },
    succeeded: true,
  }),
  "a prompt": (round) => ({ kind: "prompt", conversation, prompt: `Now look at step ${round}.`, typed: true }),
};

/** The engine's own time for an event, in a process that stays loaded: with no plugin, and with a new and a long record. */
export async function measureHookTimes(prompts: string[]): Promise<Row[]> {
  const off = createEngine({ root: scratchDirectory(), config: {}, state: "files" });
  const long = createRecapEngine();
  for (let index = 0; index < LONG_EVENTS; index++) {
    const prompt = prompts[(index / 10) % prompts.length];
    const call = EVENTS[index % 2 === 0 ? "a read" : "a write"]?.(index);
    const event: EventInput | undefined =
      index % 10 === 0 ? { kind: "prompt", conversation, prompt: prompt ?? "" } : call;
    if (event) await send(long, event);
  }
  const rows: Row[] = [];
  for (const [name, makeEvent] of Object.entries(EVENTS)) {
    const time = (engine: Engine) => ({ run: (round: number) => send(engine, makeEvent(round)) });
    const times = await medians({ off: time(off), fresh: time(createRecapEngine()), long: time(long) }, ROUNDS);
    const figure = [times.off, times.fresh, times.long].map((ms) => `${ms.toFixed(2)} ms`).join(", ");
    rows.push({ work: `${name}: plugin off, a new record, after ${LONG_EVENTS} events`, figure });
  }
  return rows;
}

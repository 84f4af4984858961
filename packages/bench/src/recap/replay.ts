import type { EventInput } from "@cuecard/core";
import { createEngine, type Engine } from "@cuecard/engine";
import recap from "@cuecard/plugin-recap";
import { scratchDirectory } from "../measure.ts";

/** An engine with only the recap on, at its defaults, under the smallest cap that a host has. */
export function createRecapEngine(): Engine {
  const host = { cap: { size: 10_000, unit: "bytes" as const } };
  return createEngine({ root: scratchDirectory(), plugins: [recap], state: "files", host, cli: "cuecard" });
}

/** The text that an event adds to the context. A fault of the plugin stops the benchmark. */
export async function send(engine: Engine, event: EventInput): Promise<string> {
  const { context, diagnostics } = await engine.handle(event);
  if (diagnostics[0]) throw new Error(diagnostics[0].message);
  return context;
}

/** Whether a text holds a passage word for word, whatever the white space between the words. */
export function holdsWords(text: string, passage: string): boolean {
  const squeeze = (words: string): string => words.replace(/\s+/g, " ").trim();
  return squeeze(text).includes(squeeze(passage));
}

export function formatRate(hits: boolean[]): string {
  const count = hits.filter(Boolean).length;
  return `${count} of ${hits.length} (${((100 * count) / hits.length).toFixed(1)}%)`;
}

export function meetsRate(hits: boolean[], percent: number): boolean {
  return hits.length > 0 && 100 * hits.filter(Boolean).length >= percent * hits.length;
}

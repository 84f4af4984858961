import { createRecapEngine, holdsWords, send } from "./replay.ts";

const PROMPTS = 60;
const FILES = Array.from({ length: 8 }, (_, index) => `src/checkout/steps/step-${index}.ts`);
const FAILURE = "FAIL test/cart.test.ts > rounds the total\nAssertionError: expected 1299 to be 1300";

/** Puts a constraint into a prompt. */
export type Placement = (prompt: string, constraint: string) => string;

export const AT_THE_END: Placement[] = [
  (prompt, constraint) => `${prompt.trimEnd()} ${constraint}`,
  (prompt, constraint) => `${prompt.trimEnd()}\n\n${constraint}`,
];

/** The prompt is repeated after the constraint, which leaves the constraint no help from its place. */
export const IN_THE_MIDDLE: Placement[] = [(prompt, constraint) => `${prompt.trimEnd()}\n${constraint}\n${prompt}`];

/**
 * For each constraint and placement, whether it comes back whole from a conversation of 60 consecutive real prompts,
 * eight changed files and a failed test. It is never in the first or the last prompt, which are kept anyway.
 */
export async function tryConstraints(
  constraints: string[],
  placements: Placement[],
  prompts: string[],
): Promise<boolean[]> {
  const trials = constraints.flatMap((constraint) => placements.map((place) => ({ constraint, place })));
  const hits: boolean[] = [];
  for (const [trial, { constraint, place }] of trials.entries()) {
    // Steps of a prime spread the trials over the prompts and the positions.
    const start = (trial * 131) % (prompts.length - PROMPTS);
    const position = 1 + ((trial * 17) % (PROMPTS - 2));
    const chosen = prompts.slice(start, start + PROMPTS);
    const recap = await compactAfter(
      chosen.map((prompt, index) => (index === position ? place(prompt, constraint) : prompt)),
    );
    hits.push(holdsWords(recap, constraint));
  }
  return hits;
}

async function compactAfter(prompts: string[]): Promise<string> {
  const engine = createRecapEngine();
  const conversation = "crowded";
  for (const prompt of prompts) await send(engine, { kind: "prompt", conversation, prompt, typed: true });
  await send(engine, { kind: "after-tool", conversation, action: { writes: FILES }, succeeded: true });
  await send(engine, {
    kind: "after-tool",
    conversation,
    action: { command: "npm test" },
    exitCode: 1,
    output: FAILURE,
  });
  return send(engine, { kind: "compacted", conversation });
}

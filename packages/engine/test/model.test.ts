import { estimateTokens } from "@cuecard/core";
import fc from "fast-check";
import { expect, test } from "vitest";
import { block, onDisk, plugin } from "./support.ts";

const CAP = 1500;
const RULES = ["r0", "r1", "r2"];

const agent = fc.constantFrom("main", "main", "child-1", "child-2");
const call = fc.record({ path: fc.constantFrom(...RULES, "vault/a", "free"), writes: fc.boolean() });
const text = fc.option(
  fc.record({ word: fc.constantFrom("one", "two", "汉字"), times: fc.constantFrom(1, 100, 220, 600) }),
);
const move = fc.oneof(
  fc.record({ do: fc.constant("tools"), agent, calls: fc.array(call, { minLength: 1, maxLength: 4 }) }),
  fc.record({ do: fc.constantFrom("prompt", "resume", "stop", "break", "rewind"), agent: fc.constant("main") }),
  fc.record({ do: fc.constant("compact"), agent }),
  fc.record({
    do: fc.constantFrom("configure", "inject"),
    agent: fc.constant("main"),
    name: fc.constantFrom("a", "b", "c"),
    text,
  }),
);

const plugins = [
  plugin("vault", {
    guard: ({ writes }) => (writes.includes("vault/a") ? { decision: "ask", reason: "Protected." } : undefined),
    blocks: () => [block("paths", "vault/**", { priority: "pinned" })],
  }),
  plugin("rules", {
    blocks: ({ event }) =>
      RULES.filter((path) => event.action?.reads.includes(path)).map((path) =>
        block(path, `Rule ${path}.`, { lifetime: "once" }),
      ),
  }),
];

/** The latest piece of text under each key, as a reader of the context would take it. */
function heldIn(deliveries: string[]) {
  const held = new Map<string, { hash: string; text: string }>();
  for (const [piece, key, hash] of deliveries
    .join("")
    .matchAll(/(?:^# .*\n(?:(?!# ).*\n)*?)?^\[cuecard:(\S+)@(\w+)\]/gm)) {
    expect(held.get(key)?.hash ?? "gone", `${key} is sent as it is already held`).not.toBe(hash);
    held.set(key, { hash, text: piece });
  }
  return new Map([...held].filter(([, { hash }]) => hash !== "gone"));
}

// A host either tells of a compaction and takes text with each event, or shows its messages before each request.
test.each(["ledger", "messages"])("random conversations on a host that goes by its %s", async (kind) => {
  const scans = kind === "messages";
  const property = fc.asyncProperty(
    fc.array(move, { minLength: 10, maxLength: 40 }),
    fc.constantFrom(150, 1200, 1200),
    async (moves, budget) => {
      const wanted = { config: new Map<string, string>(), inject: new Map<string, string>() };
      const config = () =>
        JSON.stringify({
          budget: { maxTokens: budget },
          plugins: { vault: null, rules: null },
          blocks: [...wanted.config].map(([name, content]) => ({ name, content })),
        });
      const contextPoints = scans ? ["request"] : ["start", "prompt", "before-tool", "after-tool", "compacted"];
      const { engine, send, write } = onDisk(
        { "cuecard.yaml": config() },
        { plugins, host: { cap: { size: CAP, unit: "bytes" }, contextPoints } },
      );
      const contexts: Record<string, string[]> = { main: [], "child-1": [], "child-2": [] };
      const take = (id: string, reply) => {
        expect(Buffer.byteLength(reply.context)).toBeLessThanOrEqual(CAP);
        if (reply.context) contexts[id].push(`${reply.context}\n`);
        return reply;
      };
      const event = async (id: string, name, more = {}) => take(id, await send(name, { agent: id, ...more }));
      const next = async (id: string) => {
        if (!scans) return event(id, "after-tool");
        const messages = contexts[id].map((content) => ({ role: "user", content }));
        return take(id, await engine.outgoing({ conversation: "one", agent: id, messages }));
      };

      await event("main", "start");
      for (const step of moves) {
        const id = step.agent;
        if (step.do === "prompt" || step.do === "stop") await event(id, step.do);
        if (step.do === "resume") await event(id, "start", { source: "resume" });
        if (step.do === "break") write({ "cuecard.yaml": "plugins: [" });
        if (step.do === "rewind" && scans) contexts[id].pop();
        if (step.do === "compact") {
          contexts[id] = [];
          if (!scans) await event(id, "compacted");
        }
        if (step.do === "configure" || step.do === "inject") {
          const content = step.text && `${step.text.word} `.repeat(step.text.times).trim();
          const blocks = wanted[step.do === "inject" ? "inject" : "config"];
          if (content) blocks.set(step.name, content);
          else blocks.delete(step.name);
          if (step.do === "configure") write({ "cuecard.yaml": config() });
          else await (content ? engine.inject({ name: step.name, content }) : engine.withdraw(step.name));
        }
        const calls = (step.calls ?? []).map(async ({ path, writes }) => {
          const action = writes ? { writes: [path] } : { reads: [path] };
          const { decision } = await event(id, "before-tool", { action });
          expect(decision).toBe(writes && path === "vault/a" ? "ask" : "none");
          if (decision === "none") await event(id, "after-tool", { action });
        });
        await Promise.all(calls);

        // What one delivery has no room for follows within a few events.
        for (let events = 0; (await next(id)).context; events++) expect(events).toBeLessThan(12);
        const held = heldIn(contexts[id]);
        const tokens = [...held.values()].reduce((sum, piece) => sum + estimateTokens(piece.text), 0);
        expect(tokens).toBeLessThanOrEqual(budget);
        expect(held.has("vault/paths")).toBe(true);
        const hasRoom = tokens < budget - 300;
        for (const { path, writes } of step.calls ?? [])
          if (hasRoom && !writes && RULES.includes(path)) expect(held.has(`rules/${path}`)).toBe(true);
        for (const [source, blocks] of Object.entries(wanted)) {
          for (const name of ["a", "b", "c"]) {
            const [piece, content] = [held.get(`${source}/${name}`)?.text, blocks.get(name)];
            if (content === undefined) expect(piece).toBeUndefined();
            else if (piece === undefined) expect(hasRoom).toBe(false);
            else if (!piece.includes(`\n${content}\n`)) {
              expect(piece).toContain("Too long to include. Read ");
              const fits = Buffer.byteLength(content) < CAP - 100 && tokens + estimateTokens(content) < budget - 200;
              expect(fits).toBe(false);
            }
          }
        }
      }
    },
  );
  await fc.assert(property, { seed: 20_261, numRuns: 60 });
});

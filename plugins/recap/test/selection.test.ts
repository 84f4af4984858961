import { readFileSync } from "node:fs";
import { estimateTokens } from "@cuecard/core";
import type { TestProject } from "@cuecard/testkit";
import fc from "fast-check";
import { beforeAll, expect, test } from "vitest";
import { compact, createRecapProject } from "./support.ts";

const SUBJECTS = ["cart", "search page", "invoice", "login form", "export", "sidebar"];
const CHATTER = SUBJECTS.flatMap((subject) => [
  `Why is the ${subject} so slow when it loads? I thought we had fixed that last week.`,
  `The ${subject} still shows the old total after I saved it, can you have a look at that?`,
  `ok, now add a test for the ${subject} and commit it`,
]);
const LOG = Array.from({ length: 80 }, (_, line) => `12:00:${line} WARN pool must not exceed ${line} connections`).join(
  "\n",
);

let project: TestProject;
beforeAll(async () => {
  project = await createRecapProject({ tokens: 350 });
});

async function recapWith(prompt: string): Promise<string> {
  const agent = project.converse();
  const prompts = ["Speed up the shop.", ...CHATTER.slice(0, 5), prompt, ...CHATTER.slice(5), "What is left?"];
  for (const each of prompts) await agent.prompt(each);
  return compact(agent);
}

test.each([
  ["at the end of a prompt", "The cart is slow. ", "Wrap comments at 72 columns.", ""],
  [
    "amid other sentences",
    `${CHATTER.join(" ")} `,
    "When you add a library, name its licence.",
    ` ${CHATTER.join(" ")}`,
  ],
  ["between two logs", `See:\n${LOG}\n`, "I prefer early returns.", `\n${LOG}`],
  ["after fenced code", "```\n// Never call this twice.\nrun();\n```\n", "Leave the lockfile alone.", ""],
  ["after a fence that is not closed", "```\nrun();\n", "Leave the lockfile alone.", ""],
  ["on a log's last line", `${LOG} `, "Never restart the queue.", ""],
  [
    "that is wrapped by hand",
    "It is slow.\n\n",
    "Never change the public functions of the billing module\nwithout asking.",
    "",
  ],
  ["of two sentences", "The cart is slow. ", "The staging database is shared. Never write to it.", ""],
  ["in a language with no cue words", "The cart is slow. ", "Kirjoita kommentit suomeksi.", ""],
  ["in a script without spaces", "购物车很慢。", "注释请用中文写。", ""],
])(
  "when little fits, a rule %s comes back whole, with the first and latest request",
  async (_, before, rule, after) => {
    const recap = await recapWith(before + rule + after);
    for (const text of [rule, "- Speed up the shop.\n", "- What is left?\n"]) expect(recap).toContain(text);
    expect(recap).not.toMatch(/WARN|run\(\)/);
  },
);

test("a rule that was said again and again comes back, and its copies do not fill the block", async () => {
  const agent = project.converse();
  for (const prompt of ["Speed up the shop.", ...CHATTER.map((each) => `${each}\nNever push.`)])
    await agent.prompt(prompt);
  await agent.prompt("What is left?");
  const copies = (await compact(agent)).split("Never push.").length - 1;
  expect(copies).toBeGreaterThan(0);
  expect(copies).toBeLessThan(4);
});

test("what was left out is in the file that the block names", async () => {
  const recap = await recapWith(`See:\n${LOG}`);
  const file = /^What was left out \(…\) is in (.+)$/m.exec(recap)?.[1] ?? "";
  const whole = readFileSync(file, "utf8");
  for (const text of [LOG, ...CHATTER]) expect(whole).toContain(text);
});

test("a recap is never over its tokens or the host's cap", async () => {
  const prompt = fc.string({
    unit: fc.constantFrom("Never ", "cart ", ". ", "\n", "不要", "😀", "```", '"""', "[cuecard:"),
    size: "large",
  });
  const prompts = fc.array(prompt, { minLength: 1, maxLength: 8 });
  const property = fc.asyncProperty(prompts, fc.integer({ min: 150, max: 6000 }), async (texts, tokens) => {
    const own = await createRecapProject({ tokens }, { git: false });
    const agent = own.converse({ host: { cap: { size: 4000, unit: "bytes" } } });
    for (const text of ["Begin.", ...texts]) await agent.prompt(text);
    const { context, blocks } = await agent.compact();
    expect(blocks).toMatchObject([{ form: "whole" }]);
    expect(estimateTokens(context)).toBeLessThanOrEqual(tokens);
    expect(Buffer.byteLength(context)).toBeLessThanOrEqual(4000);
  });
  await fc.assert(property, { seed: 12, numRuns: 15 });
}, 60_000);

import { estimateTokens } from "@cuecard/core";
import { describe, expect, test } from "vitest";
import { areas, hitsOf, idsOf, mapped, SHOP, started } from "./shop.ts";

const FILES = {
  ...SHOP,
  ...areas(3),
  "net/upload.ts":
    "export const LIMIT = 3;\nexport function sendChunk(data: string): void {\n  // Uploads again after a timeout.\n}\n",
  "net/timeout.ts": "// Says how long an upload may take.\nexport function pickTimeout(): number {}\n",
  "pay/checkout.ts": "export function retryPayment(): void {}\n",
  "git/commit.ts": "// Thanks the user, then does a commit and a push.\nexport function commitAndPush(): void {}\n",
};
const shared = mapped(FILES);
const TASK = "Large uploads give up after a timeout";

describe("hits", () => {
  test("a prompt that describes work brings the best files, each with its line and symbol, once", async () => {
    const agent = await started(await shared);
    const turn = await agent.prompt(TASK);
    expect(turn.blocks).toMatchObject([{ name: "Files that may fit this prompt" }]);
    expect(hitsOf(turn).sort()).toEqual(["net/timeout.ts:2 pickTimeout", "net/upload.ts:2 sendChunk"]);
    expect((await agent.prompt(TASK)).context).toBe("");
  });

  test("a file that the prompt names is left out", async () => {
    const turn = await (await started(await shared)).prompt(`${TASK}, see Upload.ts`);
    expect(hitsOf(turn)).toEqual(["net/timeout.ts:2 pickTimeout"]);
  });

  test("a file that the agent has opened is left out, until a compaction", async () => {
    const agent = await started(await shared);
    expect((await agent.read("net/timeout.ts")).context).toBe("");
    expect(hitsOf(await agent.prompt(TASK))).toEqual(["net/upload.ts:2 sendChunk"]);
    expect(idsOf(await agent.compact())).toEqual(["root"]);
    expect(hitsOf(await agent.prompt(TASK))).toHaveLength(2);
  });

  test.each([
    "yes",
    "Thanks!",
    "commit and push",
    "please commit this and open a PR",
    "retry",
    "is it all in src?",
    "ok, checkout main and run the tests",
    "what is the weather in Paris?",
    "",
  ])("%j brings nothing", async (prompt) => {
    expect((await (await started(await shared)).prompt(prompt)).context).toBe("");
  });

  test.each(["fix the retry in checkout", "Customers get charged twice whenever checkout hiccups overnight"])(
    "%j describes work",
    async (prompt) => {
      expect(hitsOf(await (await started(await shared)).prompt(prompt))).toEqual(["pay/checkout.ts:1 retryPayment"]);
    },
  );

  test("a prompt that was not typed brings none", async () => {
    const agent = await started(await shared);
    expect((await agent.send({ kind: "prompt", prompt: TASK, typed: false })).context).toBe("");
  });

  test("an agent in a subdirectory is told where the paths start", async () => {
    const project = await shared;
    const { blocks } = await (await started(project)).send({ kind: "prompt", prompt: TASK, typed: true, cwd: "src" });
    expect(blocks[0].name).toBe(`Files that may fit this prompt, in ${project.root}`);
  });

  test("a deleted file is not named, and a changed one gets its present line", async () => {
    const project = await mapped(FILES);
    project.write({ "net/timeout.ts": null, "net/upload.ts": `\n\n${FILES["net/upload.ts"]}` });
    expect(hitsOf(await (await started(project)).prompt(TASK))).toEqual(["net/upload.ts:5"]);
  });
});

describe("a pair that a prompt names", () => {
  test("is cut to the file that is named, and says how to get the rest", async () => {
    const agent = await started(await shared);
    const { blocks } = await agent.prompt("look at area1/part17.ts");
    expect(blocks.map(({ content }) => content.split("\n"))).toEqual([
      [
        "Index of area1/ (20 files)",
        "- part17.ts: Handles part 17 of area 1.",
        "  - function step1x17x0(input: string): number (line 2)",
        "  - function step1x17x1(input: string): number (line 3)",
        "  - function step1x17x2(input: string): number (line 4)",
        "Partial. For all: `cuecard map show area1`",
      ],
    ]);
    expect((await agent.prompt("and area1/part17.ts again")).context).toBe("");
  });

  test.each([
    "tidy area0/",
    `${TASK} in area0/, area1/, area2/ and src/cart/`,
    `${"Handles the input of each part. ".repeat(3000)} area0/`,
  ])("stays within 400 tokens with the hits (%#)", async (prompt) => {
    const tokens = estimateTokens((await (await started(await shared)).prompt(prompt)).context);
    expect(tokens).toBeGreaterThan(50);
    expect(tokens).toBeLessThanOrEqual(400);
  });
});

test("a root pair that someone else wrote is cut to 600 tokens", async () => {
  const project = await mapped({ ...SHOP, ".pi-map.md": "- One more line about the shop.\n".repeat(300) });
  const { context } = await project.converse().start();
  expect(context).toContain("One more line");
  expect(estimateTokens(context)).toBeLessThanOrEqual(600);
});

import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { estimateTokens } from "@cuecard/core";
import { afterEach, expect, test, vi } from "vitest";
import { hitsOf, idsOf, mapped } from "./shop.ts";

afterEach(() => {
  vi.restoreAllMocks();
  syncBuiltinESMExports();
});

test("a large map fits its budget, says it is partial, and is never scanned by a hook", async () => {
  const files = {};
  for (let index = 0; index < 4000; index++) {
    const directory = index < 1000 ? "flat" : `area${index % 300}/unit${index % 2}`;
    files[`${directory}/file${index}.ts`] = `// Does job ${index}.\nexport function doJob${index}(): void {}\n`;
  }
  const agent = (await mapped(files)).converse();
  const spies = ["readdirSync", "lstatSync", "statSync", "openSync", "readFileSync"].map((name) => vi.spyOn(fs, name));
  syncBuiltinESMExports();
  const measured = async (move) => {
    for (const spy of spies) spy.mockClear();
    const turn = await move();
    return { ...turn, calls: spies.reduce((sum, spy) => sum + spy.mock.calls.length, 0) };
  };

  const start = await measured(() => agent.start());
  expect(start.blocks).toMatchObject([{ id: "root", form: "whole", content: expect.stringContaining("Partial: ") }]);
  expect(start.blocks[0].tokens).toBeLessThanOrEqual(600);
  expect(start.blocks[0].content).toMatch(/^Other directories: .* and \d+ more$/m);

  const prompts = [];
  for (const text of ["hello", "fix doJob1201", "look at flat/file7.ts"])
    prompts.push(await measured(() => agent.prompt(text)));
  expect(prompts.map(idsOf)).toEqual([[], ["area1/unit1/"], ["flat/"]]);
  expect(hitsOf(prompts[1])[0]).toBe("area1/unit1/file1201.ts:2 doJob1201");
  for (const { context } of prompts) expect(estimateTokens(context)).toBeLessThanOrEqual(400);
  for (const { calls } of [start, ...prompts]) {
    expect(calls).toBeGreaterThan(0);
    expect(calls).toBeLessThan(200);
  }
});

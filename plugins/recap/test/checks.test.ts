import type { EventInput } from "@cuecard/core";
import type { TestProject } from "@cuecard/testkit";
import { beforeAll, describe, expect, test } from "vitest";
import { compact, createRecapProject, finish } from "./support.ts";

type Run = [command: string, result: Partial<EventInput>];

let project: TestProject;
beforeAll(async () => {
  project = await createRecapProject();
});

async function recapAfter(...runs: Run[]): Promise<string> {
  const agent = project.converse();
  await agent.prompt("Go.");
  for (const [command, result] of runs) await finish(agent, command, result);
  return compact(agent);
}

const FAILED = { exitCode: 1, output: "Error: it broke" };
const PASSED = { exitCode: 0, output: "" };

describe("a failed command", () => {
  test.each([
    "npm test",
    "npm run test:unit -- --bail",
    "pnpm --filter web typecheck",
    "yarn workspace web lint",
    "bun test",
    "npx vitest run cart",
    "pnpm exec tsc --noEmit",
    "node_modules/.bin/eslint .",
    "node --test",
    "CI=1 timeout 60 python3 -m pytest -x",
    "uv run mypy src",
    "python manage.py test",
    "cd api && go vet ./...",
    "cargo +nightly clippy",
    "make",
    "make -C lib check",
    "mise run lint",
    "./gradlew :app:test",
    "mvn -q verify",
    "dotnet build",
    "bundle exec rspec",
    "bash scripts/run-tests.sh",
  ])("is recorded if it is a check: %s", async (command) => {
    expect(await recapAfter([command, FAILED])).toContain(`- \`${command}\`\n  | Error: it broke`);
  });

  test.each([
    "grep -r test src",
    "test -f a",
    "npm ci",
    "npm install jest",
    "git checkout build",
    "cat test.log",
    "go run .",
    "which pytest",
  ])("is not recorded otherwise: %s", async (command) => {
    expect(await recapAfter([command, FAILED])).not.toContain("Failed");
  });
});

describe("where the exit code is hidden or missing", () => {
  test.each([
    [
      "npm test",
      "\u001b[31m FAIL \u001b[0m a.test.ts > sums\r\n Tests  1 failed | 4 passed (5)",
      "FAIL a.test.ts > sums",
    ],
    ["npm test", "not ok 1 - sums\n# pass 3\n# fail 1", "not ok 1 - sums"],
    ["npm test", "  3 passing\n  1 failing\n\n  1) cart sums:", "1) cart sums:"],
    ["pytest", "E   assert 3 == 4\n=== 1 failed, 2 passed in 0.1s ===", "E assert 3 == 4"],
    ["go test ./...", "ok  a 0.1s\n--- FAIL: TestSum (0.00s)\n    sum_test.go:9: got 3\nFAIL", "sum_test.go:9: got 3"],
    ["cargo build", "error[E0308]: mismatched types\n --> src/a.rs:3:5", "error[E0308]: mismatched types"],
    ["tsc", "a.ts(3,1): error TS2304: Cannot find name 'x'.", "error TS2304"],
    ["eslint .", "  3:1  error  x is not defined  no-undef\n✖ 1 problem (1 error, 0 warnings)", "x is not defined"],
  ])("the output of %s shows the failure", async (command, output, line) => {
    expect(await recapAfter([`${command} 2>&1 | tail -20`, { exitCode: 0, output }])).toContain(line);
    expect(await recapAfter([command, { output }])).toContain(line);
  });

  test.each([
    ["npm test | tail", "Error: logged on purpose\n Tests  5 passed (5)"],
    ["npm test", "✓ reports 2 failed uploads\n# pass 5\n# fail 0"],
    ["cargo test | tail", "test result: ok. 5 passed; 0 failed"],
    ["tsc | head", ""],
  ])("the output of %s shows the pass", async (command, output) => {
    expect(await recapAfter([command.split(" |")[0] ?? "", FAILED], [command, { output }])).not.toContain("Failed");
  });

  test.each<Run>([
    ["npm test > log 2>&1; echo done", { exitCode: 0, output: "done" }],
    ["npm test | head -1", { exitCode: 0, output: "> vitest" }],
    ["npm test", { jobs: [{ id: "1", status: "running" }] }],
    ["npm test", { exitCode: 130 }],
    ["npm test", { exitCode: 1, output: 'npm error Missing script: "test"' }],
  ])("an unknown outcome changes nothing: %s", async (...run) => {
    expect(await recapAfter(["npm test", FAILED], run)).toContain("it broke");
  });
});

describe("a later pass", () => {
  test.each([
    ["npm test", "npm run test"],
    ["npm test -- cart", "npm t"],
    ["npx vitest run cart.test.ts", "npm test"],
    ["go test -v -run TestSum ./cart/", "go test ./..."],
    ["pytest tests/test_cart.py::test_sum", "python -m pytest -q tests/"],
    ["npm test", "npm run lint && npm test"],
    ["go build ./...", "go test ./..."],
    ["cd api && npm test", "(cd web && ls); cd api && npm test"],
  ])("clears %s if it is %s", async (failed, passed) => {
    expect(await recapAfter([failed, FAILED], [passed, PASSED])).not.toContain("Failed");
  });

  test.each([
    ["npm test", "npm run lint"],
    ["npm test", "npm test -- cart"],
    ["pytest", "npm test"],
    ["go test -tags=e2e ./...", "go test ./..."],
    ["cd api && npm test", "cd web && npm test"],
  ])("leaves %s if it is %s", async (failed, passed) => {
    expect(await recapAfter([failed, FAILED], [passed, PASSED])).toContain("it broke");
  });

  test("clears a chain of checks if it is of the one that failed", async () => {
    const chain: Run = ["npm run lint && npm test", { exitCode: 1, output: "FAIL a.test.ts" }];
    expect(await recapAfter(chain, ["npm run lint", PASSED])).toContain("FAIL a.test.ts");
    expect(await recapAfter(chain, ["npm test", PASSED])).not.toContain("Failed");
  });
});

test("a later failure replaces an earlier one", async () => {
  const recap = await recapAfter(["npm test", FAILED], ["npm test", { exitCode: 1, output: "the totals differ" }]);
  expect(recap).toContain("  | the totals differ");
  expect(recap).not.toContain("it broke");
});

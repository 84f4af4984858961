import { chmodSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { hooksOf, installed } from "./support/hooks.ts";
import { sandbox } from "./support/sandbox.ts";

const RULE = "Do NOT touch billing/, and don't run $(rm it).";

test("handoff starts another host on the recap and the open tasks, and that conversation carries the record on", async () => {
  const { box, send } = installed("claude-code", { plugins: { recap: null, todos: null } });
  await send("SessionStart-startup");
  await send("UserPromptSubmit", { prompt: RULE });
  box.cli(["todo", "add", "Cover refunds"]);
  for (const program of ["claude", "codex"]) {
    writeFileSync(join(box.home, program), `#!/bin/sh\nprintf %s "$1" > "$0.prompt"\nexit 3\n`);
    chmodSync(join(box.home, program), 0o755);
  }
  expect(box.cli(["handoff"], { env: { PATH: `${box.home}:${box.env.PATH}` } }).status).toBe(3);
  const prompt = readFileSync(join(box.home, "codex.prompt"), "utf8");
  expect(prompt).toContain(`- ${RULE}\n`);
  expect(prompt).toContain("Open tasks:\n- Cover refunds\n");
  expect(box.cli(["handoff", "--print"]).stdout).toBe(`${prompt}\n`);

  const next = hooksOf(box, "claude-code", { session: "two" });
  expect((await next.send("SessionStart-startup")).context).not.toContain("recap show");
  await next.send("UserPromptSubmit", { prompt });
  const { context } = await next.send("SessionStart-compact");
  expect(context).toContain(`The user said, oldest first:\n- ${RULE}\nBranch`);
  expect(box.cli(["log"]).stdout).not.toContain("billing");
});

test.each([
  ["plugins:\n  todos:\n", 1],
  ["plugins:\n  recap:\n", 0],
  ["plugins:\n  recap: false\n", 0],
])("doctor suggests the recap only to a config that does not name it: %j", (config, count) => {
  const { status } = sandbox({ "cuecard.yaml": config }).json("doctor");
  expect(status.filter(({ code }) => code === "plugin_suggested")).toHaveLength(count);
});

import { readFileSync } from "node:fs";
import { createProject } from "@cuecard/testkit";
import { expect, test } from "vitest";
import plugin from "../src/index.ts";

test("under `plan on`, at least 95% of everyday read-only commands pass", async () => {
  const lines = readFileSync(new URL("fixtures/read-only.txt", import.meta.url), "utf8").split("\n");
  const commands = lines.filter((line) => line && !line.startsWith("#")).map((line) => line.replaceAll("⏎", "\n"));
  const project = await createProject({ files: { "src/app.ts": "", "package.json": "{}" }, plugins: [plugin] });
  await project.run(["plan", "on"]);
  const agent = project.converse();
  expect((await agent.shell("touch x")).decision).toBe("deny");

  const stopped = [];
  for (const command of commands) if ((await agent.shell(command)).decision !== "none") stopped.push(command);
  console.log(`Passed ${commands.length - stopped.length} of ${commands.length} read-only commands.`, stopped);
  expect(stopped.length / commands.length, stopped.join("\n")).toBeLessThanOrEqual(0.05);
});

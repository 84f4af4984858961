import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import type { EventInput } from "@cuecard/core";
import { createProject, type ProjectOptions, type TestAgent, type TestProject, type Turn } from "@cuecard/testkit";
import recap, { type RecapOptions } from "../src/index.ts";

export function createRecapProject(
  options: Partial<RecapOptions> = {},
  more: ProjectOptions = {},
): Promise<TestProject> {
  return createProject({ plugins: [recap], config: { plugins: { recap: options } }, ...more });
}

/** A project, and a conversation in it that has had these prompts. */
export async function converse(...prompts: string[]): Promise<{ project: TestProject; agent: TestAgent }> {
  const project = await createRecapProject();
  const agent = project.converse();
  await agent.start();
  for (const prompt of prompts) await agent.prompt(prompt);
  return { project, agent };
}

/** Tells of a shell command that has ended. It is never run. */
export function finish(agent: TestAgent, command: string, result: Partial<EventInput>): Promise<Turn> {
  const succeeded = (result.exitCode ?? 0) === 0;
  return agent.send({ kind: "after-tool", tool: "shell", action: { command }, succeeded, ...result });
}

/** The recap that a compaction brings now. */
export async function compact(agent: TestAgent, facts: Partial<EventInput> = {}): Promise<string> {
  const reply = await agent.send({ ...facts, kind: "compacted" });
  if (reply.diagnostics.length > 0) throw new Error(reply.messages.join("\n"));
  return reply.blocks.find(({ id }) => id === "recap")?.content ?? "";
}

export function rewind(agent: TestAgent, ...keptPrompts: string[]): Promise<Turn> {
  return agent.send({ kind: "compacted", cause: "rewind", keptPrompts });
}

export function listStoredFiles({ root }: TestProject): string[] {
  const directory = join(root, ".cuecard");
  const paths = readdirSync(directory, { recursive: true, encoding: "utf8" }).map((name) => join(directory, name));
  return paths.filter((path) => statSync(path).isFile());
}

/** The files in cuecard's state that hold a text. */
export function findStored(project: TestProject, text: string): string[] {
  return listStoredFiles(project).filter((path) => readFileSync(path, "utf8").includes(text));
}

import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { Block, EventInput } from "@cuecard/core";
import { createEngine, type Engine, openProject } from "@cuecard/engine";
import { onTestFinished } from "vitest";

export const block = (id: string, content = `About ${id}.`, more: Partial<Block> = {}): Block => ({
  id,
  name: id,
  content,
  ...more,
});

export const plugin = (name: string, hooks: object) => ({ name, apiVersion: 1 as const, ...hooks });

/** Sends events to one conversation. */
export function sender(engine: Engine, conversation = "one") {
  return (kind: EventInput["kind"], more: Partial<EventInput> = {}) => engine.handle({ kind, conversation, ...more });
}

/** An engine in memory whose one plugin offers whatever `offered` holds. */
export function offering(offered: Block[], options: Parameters<typeof createEngine>[0] = {}) {
  const engine = createEngine({ ...options, plugins: [plugin("p", { blocks: () => offered })] });
  return { engine, send: sender(engine) };
}

/** A project in a directory that is removed after the test. */
export function onDisk(files: Record<string, string | Buffer>, options: Parameters<typeof openProject>[1] = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "cuecard-engine-")));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const write = (changes: typeof files) => {
    for (const [name, content] of Object.entries(changes)) {
      mkdirSync(dirname(join(root, name)), { recursive: true });
      writeFileSync(join(root, name), content);
    }
  };
  write(files);
  const engine = openProject(root, options);
  return { root, write, engine, send: sender(engine) };
}

export const changes = ({ blocks }: { blocks: { id: string; change: string; form: string }[] }) =>
  blocks.map(({ id, change, form }) => `${id} ${form === "brief" ? "brief" : change}`);

export const codes = ({ diagnostics }: { diagnostics: { code: string }[] }) => diagnostics.map(({ code }) => code);

import { setTimeout as sleep } from "node:timers/promises";
import { type CommandResult, DiagnosticError } from "@cuecard/core";
import type { CliCommand, Invocation } from "../cli-command.ts";
import { clean, cut } from "../status/cells.ts";
import { readStatus } from "../status/read-status.ts";
import { renderStatus } from "../status/render-status.ts";

const REFRESH_MS = 1000;
/** In a large clone `--watch` waits longer, so that it works for only a small part of the time. */
const REST_FACTOR = 5;
const CLEAR_SCREEN = "\x1b[H\x1b[J";

const command: CliCommand = {
  path: ["status"],
  category: "Look",
  description: "Show the clone's live conversations, what they hold, and what is in force.",
  arguments: [
    { name: "watch", type: "boolean", description: "Keep it up to date until Ctrl-C." },
    { name: "all", type: "boolean", description: "Cut nothing, and add the conversations that ended in the last day." },
  ],
  examples: [["Keep an eye on several agents", "cuecard status --watch"]],
  empty: { conversations: [], worktrees: [], injected: [] },
  async run(input, invocation) {
    const all = input.all === true;
    // It shows problems, and does not fail for them.
    if (!input.watch) return { ...(await drawStatus(invocation, all)), exitCode: 0 };
    if (!invocation.output.json) return watch(invocation, all);
    const message = "--json prints one document, so it cannot watch.";
    throw new DiagnosticError({ code: "usage", message, fix: "Run cuecard status --json as often as you need it." });
  },
};

export default command;

async function drawStatus(
  invocation: Invocation,
  all: boolean,
): Promise<Required<Pick<CommandResult, "data" | "text" | "status">>> {
  const { root, data, status } = await readStatus(invocation, all);
  const { isTTY, columns, rows } = process.stdout;
  const fits = isTTY && !all;
  const width = all ? Number.POSITIVE_INFINITY : columns || 80;
  // The command line and the next prompt take a row each.
  const height = fits ? (rows || 24) - 2 - status.length : Number.POSITIVE_INFINITY;
  return { data, status, text: renderStatus(data, { root, width, height, paint: invocation.output.paint }) };
}

async function watch(invocation: Invocation, all: boolean): Promise<never> {
  const { isTTY } = process.stdout;
  for (let shown = ""; ; ) {
    const startedAt = performance.now();
    const { data, text, status } = await drawStatus(invocation, all);
    const problems = status.map(({ severity, message }) =>
      cut(clean(`${severity}: ${message}`), process.stdout.columns || 1000),
    );
    const frame = [text, ...problems].join("\n");
    // A pipe gets a new frame only when something has happened, and not because time has passed.
    const version = isTTY ? frame : JSON.stringify([data, status]);
    if (version !== shown) invocation.output.write(isTTY ? `${CLEAR_SCREEN}${frame}\n` : `${frame}\n\n`);
    shown = version;
    await sleep(Math.max(REFRESH_MS, REST_FACTOR * (performance.now() - startedAt)));
  }
}

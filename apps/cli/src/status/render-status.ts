import { basename, resolve } from "node:path";
import { shortenId } from "../conversation-ids.ts";
import { renderDuration } from "../durations.ts";
import { describeReach } from "../injected-list.ts";
import type { Paint } from "../output.ts";
import { clean, cut, measure, pad } from "./cells.ts";
import type { AgentStatus, CloneStatus, ConversationStatus } from "./read-status.ts";

export interface Screen {
  width: number;
  height: number;
  paint: Paint;
  /** The root that the worktrees' paths start from. */
  root: string;
}

/** When the screen is short, lines of a higher rank go first. */
const RANKS = { row: 0, task: 1, subagent: 2, blocks: 3 };

interface Line {
  text: string;
  rank: number;
  style?: Parameters<Paint>[0];
}

const HEADINGS = ["ID", "HOST", "WORKTREE", "SEEN", "TOKENS", "COMPACTED", "REFUSED"];
const NAME_WIDTH = 16;

export function renderStatus(status: CloneStatus, screen: Screen): string {
  const { width, height, paint, root } = screen;
  const nameWorktree = (path: string): string =>
    cut(clean(basename(resolve(root, path))), NAME_WIDTH + Math.max(0, width - 80));
  const agents = renderAgents(status.conversations, nameWorktree);
  const facts = renderFacts(status, nameWorktree);
  const factsRoom = Math.max(Math.floor(height / 3), height - agents.length - 1);
  const shownFacts = fit(facts, factsRoom);
  const shownAgents = fit(agents, height - shownFacts.length - 1);
  const print = (lines: Line[]): string =>
    lines.map(({ text, style }) => (style ? paint(style, cut(text, width)) : cut(text, width))).join("\n");
  return [print(shownAgents), print(shownFacts)].filter(Boolean).join("\n\n");
}

/** Drops the details, and then the last lines, until the rest fits. */
function fit(lines: Line[], room: number): Line[] {
  if (lines.length <= room) return lines;
  const kept = new Set(lines.toSorted((one, other) => one.rank - other.rank).slice(0, Math.max(1, room - 1)));
  const note = `${lines.length - kept.size} more lines: cuecard status --all`;
  return [...lines.filter((line) => kept.has(line)), { text: note, rank: RANKS.row, style: "dim" }];
}

function renderAgents(conversations: ConversationStatus[], nameWorktree: (path: string) => string): Line[] {
  if (conversations.length === 0) return [{ text: "No conversation is live in this clone.", rank: RANKS.row }];
  const listCells = (agent: AgentStatus, ...first: string[]): string[] => [
    ...first,
    agent.live ? `${renderDuration(Date.now() - Date.parse(agent.lastEvent))} ago` : "ended",
    ...[agent.tokens, agent.compactions, agent.refusals].map(String),
  ];
  const listOwn = (each: ConversationStatus): string[] =>
    listCells(each, clean(shortenId(each.id)), clean(each.host), nameWorktree(each.worktree));
  const listSubagent = (agent: AgentStatus): string[] =>
    listCells(agent, `+ ${clean(shortenId(agent.id))}`, "subagent", "");
  const table = [HEADINGS, ...conversations.flatMap((each) => [listOwn(each), ...each.subagents.map(listSubagent)])];
  const widths = HEADINGS.map((_, column) => Math.max(...table.map((row) => measure(row[column] ?? ""))));
  const align = (cells: string[]): string =>
    cells
      .map((cell, column) => pad(cell, widths[column] ?? 0))
      .join("  ")
      .trimEnd();

  // By worktree and id, so that rows keep their places under --watch.
  const sortKey = ({ live, worktree, id }: ConversationStatus): string => `${live ? 0 : 1} ${worktree} ${id}`;
  const sorted = conversations.toSorted((one, other) => (sortKey(one) < sortKey(other) ? -1 : 1));
  const lines = sorted.flatMap((each): Line[] => [
    { text: align(listOwn(each)), rank: RANKS.row },
    ...(each.task ? [{ text: `  task: ${clean(each.task)}`, rank: RANKS.task }] : []),
    ...renderBlocks(each),
    ...each.subagents.flatMap((agent) => [
      { text: align(listSubagent(agent)), rank: RANKS.subagent },
      ...renderBlocks(agent),
    ]),
  ]);
  return [{ text: align(HEADINGS), rank: RANKS.row, style: "bold" }, ...lines];
}

function renderBlocks({ blocks }: AgentStatus): Line[] {
  if (blocks.length === 0) return [];
  const largestFirst = blocks.toSorted((one, other) => other.tokens - one.tokens);
  const names = largestFirst.map(({ name, tokens }) => `${clean(name)} (${tokens})`);
  return [{ text: `  holds ${blocks.length}: ${names.join(", ")}`, rank: RANKS.blocks, style: "dim" }];
}

/** The plugins' lines, the allowances and the spliced blocks. A line that holds everywhere names no worktree. */
function renderFacts({ worktrees, injected }: CloneStatus, nameWorktree: (path: string) => string): Line[] {
  const places = new Map<string, Set<string>>();
  for (const { path, lines, allowed } of worktrees) {
    const allowances = allowed.map(
      (each) => `Allowed: ${each.path} for ${renderDuration(Date.parse(each.until) - Date.now())}`,
    );
    for (const line of [...lines, ...allowances].map(clean))
      places.set(line, (places.get(line) ?? new Set<string>()).add(path));
  }
  const facts = [...places].map(([line, paths]) =>
    paths.size === worktrees.length ? line : `${line} [${[...paths].map(nameWorktree).join(", ")}]`,
  );
  // Lines about one thing begin alike, and stay together.
  const topics = facts.map((line) => line.split(":")[0]);
  const grouped = facts.toSorted(
    (one, other) => topics.indexOf(one.split(":")[0]) - topics.indexOf(other.split(":")[0]),
  );
  const blocks = injected.map((block) => clean(`Injected: ${block.name} (${describeReach(block)})`));
  return [...grouped, ...blocks].map((text) => ({ text, rank: RANKS.row }));
}

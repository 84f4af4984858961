import { type Cap, estimateTokens } from "@cuecard/core";
import { selectExcerpts } from "../selection/select-excerpts.ts";
import { quote } from "./quote.ts";
import type { Recap } from "./summarise.ts";
import {
  HEADINGS,
  INTRODUCTION,
  renderFailure,
  renderFile,
  renderNote,
  renderPlace,
  renderPointer,
  renderSection,
  renderStatement,
} from "./wording.ts";

export interface Layout {
  tokens: number;
  /** The most text that the host takes at once. */
  cap?: Cap | undefined;
  /** The file that holds the whole recap. */
  file?: string | undefined;
  /** A last line. */
  footer?: string | undefined;
}

/** The most of the room that each part may take before the user's words have had theirs. */
const SHARES = { failures: 0.25, notes: 0.25, files: 0.3, handedOver: 0.5 };
/** Below this many tokens the footer is dropped. */
const TIGHT_TOKENS = 300;

type Measure = (text: string) => number;

/** The items of each section, ready to print. */
type Parts = Record<"statements" | "handedOver" | "notes" | "failures" | "files", string[]>;

export function renderWholeRecap(recap: Recap): string {
  return joinParts(recap, renderParts(recap), []);
}

/** The recap within its limits. If not everything fits, it keeps what matters most and names the file with the rest. */
export function renderRecap(recap: Recap, { tokens, cap, file, footer }: Layout): string {
  const measure = makeMeasure(tokens, cap);
  const footers = footer && tokens >= TIGHT_TOKENS ? [footer] : [];
  const all = renderParts(recap);
  const whole = joinParts(recap, all, footers);
  if (measure(whole) <= tokens) return whole;

  const ending = [file ? renderPointer(file) : "Some was left out (…).", ...footers];
  const empty: Parts = { statements: [], handedOver: [], notes: [], failures: [], files: [] };
  let room = tokens - measure(joinParts(recap, empty, ending));
  // The parts are measured one by one, so the sum is checked, and tried again with less room if it is over.
  while (room > 0) {
    const text = joinParts(recap, fitParts(recap, all, room, measure), ending);
    const excess = measure(text) - tokens;
    if (excess <= 0) return text;
    room -= excess;
  }
  return file ? `Read ${file}` : "";
}

/** Measures in tokens, but counts more for text that would reach the host's cap first. */
function makeMeasure(tokens: number, cap: Cap | undefined): Measure {
  if (!cap) return estimateTokens;
  const measureSize = (text: string): number => (cap.unit === "bytes" ? Buffer.byteLength(text) : text.length);
  return (text) => Math.max(estimateTokens(text), (measureSize(text) * tokens) / cap.size);
}

function renderParts(recap: Recap): Parts {
  return {
    statements: recap.statements.map((statement) => renderStatement(statement.text, statement)),
    handedOver: recap.handedOver.map((text) => `- ${quote(text)}`),
    notes: recap.notes.map(renderNote),
    failures: recap.failures.map(renderFailure),
    // Files outside the project are mostly scratch files, so they are the first to go.
    files: recap.files.toSorted((one, other) => Number(isOutside(other)) - Number(isOutside(one))).map(renderFile),
  };
}

function isOutside({ path }: { path: string }): boolean {
  return /^(?:\/|[a-z]:)/i.test(path);
}

function fitParts(recap: Recap, all: Parts, room: number, measure: Measure): Parts {
  const parts: Parts = { statements: [], handedOver: [], notes: [], failures: [], files: [] };
  const measurePart = (name: keyof Parts): number =>
    Math.ceil(measure(renderPart(name, parts[name], all[name].length)));
  const names = Object.keys(parts) as (keyof Parts)[];
  const findRoomFor = (name: keyof Parts): number =>
    names.reduce((left, other) => left - (other === name ? 0 : measurePart(other)), room) - measure(HEADINGS[name]) - 2;
  const excerpt = (name: "statements" | "handedOver", limit: number): string[] => {
    const statements = name === "statements" ? recap.statements : recap.handedOver.map((text) => ({ text }));
    const render = (...item: Parameters<typeof renderStatement>): string => `${renderStatement(...item)}\n`;
    const excerpts = selectExcerpts(statements, { room: limit, measure, render });
    return statements.flatMap((statement, index) =>
      excerpts[index] ? renderStatement(excerpts[index], statement) : [],
    );
  };
  const lists = ["failures", "notes", "files"] as const;

  for (const name of lists) parts[name] = takeLatest(all[name], room * SHARES[name], measure);
  parts.handedOver = excerpt("handedOver", findRoomFor("handedOver") * SHARES.handedOver);
  parts.statements = excerpt("statements", findRoomFor("statements"));
  // What the user's words have left goes to the other parts.
  for (const name of lists) {
    const more = takeLatest(all[name], findRoomFor(name), measure);
    if (more.length >= parts[name].length) parts[name] = more;
  }
  parts.handedOver = excerpt("handedOver", findRoomFor("handedOver"));
  return parts;
}

/** The last items that fit. An item of several lines that does not fit whole loses its last lines. */
function takeLatest(items: string[], room: number, measure: Measure): string[] {
  const taken: string[] = [];
  let left = room;
  for (const item of items.toReversed()) {
    const lines = item.split("\n");
    while (lines.length > 0 && measure(`${lines.join("\n")}\n`) > left) lines.pop();
    if (lines.length === 0) continue;
    taken.unshift(lines.join("\n"));
    left -= measure(`${lines.join("\n")}\n`);
  }
  return taken;
}

function renderPart(name: keyof Parts, items: string[], total: number): string {
  if (name !== "files" || items.length === 0) return renderSection(HEADINGS[name], items);
  const more = total > items.length ? [`and ${total - items.length} more`] : [];
  return `${HEADINGS.files} ${[...items, ...more].join(", ")}`;
}

function joinParts(recap: Recap, parts: Parts, ending: string[]): string {
  const order = ["handedOver", "statements", "notes", "failures", "files"] as const;
  const sections = order.map((name) => renderPart(name, parts[name], recap.files.length));
  return [INTRODUCTION, ...sections, renderPlace(recap.branch, recap.plan), ...ending].filter(Boolean).join("\n");
}

import { stripVTControlCharacters } from "node:util";
import type { Diagnostic } from "@cuecard/core";
import type { Finished } from "@cuecard/engine";

const STYLES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 } as const;
const SEVERITY_STYLES = { error: "red", warning: "yellow", info: "cyan" } as const;

export type Paint = (style: keyof typeof STYLES, text: string) => string;

export interface Output {
  json: boolean;
  /** Colours text for stdout, on a terminal that wants it. */
  paint: Paint;
  /** Writes to the real stdout. */
  write(text: string): void;
  progress(text: string): void;
  print(result: Finished): void;
}

function wantsColour(stream: NodeJS.WriteStream): boolean {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  if (NO_COLOR) return false;
  return FORCE_COLOR ? FORCE_COLOR !== "0" : stream.isTTY === true && TERM !== "dumb";
}

const painter =
  (isColoured: boolean): Paint =>
  (style, text) =>
    isColoured ? `\x1b[${STYLES[style]}m${text}\x1b[0m` : text;

/** With `isExclusive`, stdout holds only what is written through this; whatever a plugin prints goes to stderr. */
export function openOutput(json: boolean, isExclusive = json): Output {
  const { stdout } = process;
  const write = stdout.write.bind(stdout);
  // A reader such as `head` may close the pipe early.
  stdout.on("error", () => process.exit(0));
  if (isExclusive) stdout.write = process.stderr.write.bind(process.stderr);
  let hasProgress = false;
  return {
    json,
    paint: painter(!json && wantsColour(stdout)),
    write,
    progress(text) {
      if (!process.stderr.isTTY) return;
      hasProgress = true;
      process.stderr.write(`\r\x1b[K${text.slice(0, process.stderr.columns - 1)}`);
    },
    print({ data, document, text, status }) {
      if (hasProgress) process.stderr.write("\r\x1b[K");
      if (json) write(`${JSON.stringify(document ?? { ...data, status }, null, 2)}\n`);
      else if (text) write(text.endsWith("\n") ? text : `${text}\n`);
      // A document with a contract of its own has no place for these.
      if (json && document === undefined) return;
      for (const diagnostic of status)
        process.stderr.write(diagnosticText(diagnostic, painter(wantsColour(process.stderr)), process.stderr.columns));
    },
  };
}

/** Control characters but for tabs and line ends, marks that reorder text, and tag characters, which take no space. */
const HIDING = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069\u{e0000}-\u{e007f}]/gu;

/** A text with whatever a terminal would act on, or hide, written out. The reader must see all that the model does. */
export function visible(text: string): string {
  return text.replace(HIDING, (char) => `\\u{${char.codePointAt(0)?.toString(16)}}`);
}

function diagnosticText({ severity, code, message, fix }: Diagnostic, paint: Paint, width: number | undefined): string {
  const head = `${paint(SEVERITY_STYLES[severity], `${severity}:`)} ${visible(message)} ${paint("dim", `(${code})`)}`;
  const lines = [wrapWords(head, width)];
  // A fix that is no sentence ends in a command, which must stay on one line to be copied.
  if (fix) lines.push(wrapWords(`  ${paint("bold", "fix:")} ${visible(fix)}`, fix.endsWith(".") ? width : undefined));
  return `${lines.join("\n")}\n`;
}

/** Breaks a text between words where a terminal would break it inside one. Only a terminal has a width. */
function wrapWords(text: string, width: number | undefined): string {
  if (!width) return text;
  return text.split(" ").reduce((wrapped, word) => {
    const line = `${wrapped.slice(wrapped.lastIndexOf("\n") + 1)} ${word}`;
    return stripVTControlCharacters(line).length > width ? `${wrapped}\n    ${word}` : `${wrapped} ${word}`;
  });
}

/** Rows with their columns lined up. Only the last column may hold colours. */
export function columns(rows: string[][]): string {
  const width = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  const widths = (rows[0] ?? []).map((_, column) => width(column));
  return rows
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join("  ")
        .trimEnd(),
    )
    .join("\n");
}

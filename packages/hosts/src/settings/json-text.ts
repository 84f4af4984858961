import { DiagnosticError } from "@cuecard/core";
import { asciiJson } from "@cuecard/core/internal";
import {
  createScanner,
  findNodeAtLocation,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";

// jsonc-parser's own edits reformat the lines around them. These touch nothing else, so each undoes the other exactly.

export type JsonPath = (string | number)[];

/** Throws `settings_invalid`, with the place, unless the text is an object in JSON with comments. */
export function parseSettings(text: string, file: string): Node {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true });
  const [error] = errors;
  if (tree?.type === "object" && !error) return tree;
  const problem = error
    ? printParseErrorCode(error.error)
        .replace(/(?<=.)(?=[A-Z])/g, " ")
        .toLowerCase()
    : "object expected";
  throw invalidSettings(file, `${placeOf(text, file, error?.offset ?? 0)}: ${problem}.`);
}

export function invalidSettings(file: string, message: string): DiagnosticError {
  const fix = "Mend the file and run the command again. Nothing was changed.";
  return new DiagnosticError({ code: "settings_invalid", message, target: file, fix });
}

/** Of a key that is there twice, as a merge may leave it, hosts read the last and an edit would reach the first. */
function nodeAt(text: string, file: string, path: JsonPath): Node | undefined {
  let node: Node | undefined = parseSettings(text, file);
  for (const key of path) {
    const twins = node?.type === "object" ? node.children?.filter((pair) => pair.children?.[0]?.value === key) : [];
    if (twins?.[1]) throw invalidSettings(file, `${placeOf(text, file, twins[1].offset)}: ${key} is there twice.`);
    node = node && findNodeAtLocation(node, [key]);
  }
  return node;
}

function placeOf(text: string, file: string, offset: number): string {
  const lines = text.slice(0, offset).split("\n");
  return `${file}:${lines.length}:${(lines.at(-1)?.length ?? 0) + 1}`;
}

/** Adds `value` as the last item of the array at `path`, or with `key` to the object there, making what is missing. */
export function append(text: string, file: string, path: JsonPath, value: unknown, key?: string): string {
  const container = nodeAt(text, file, path);
  if (!container) {
    const made = key === undefined ? [value] : { [key]: value };
    return append(text, file, path.slice(0, -1), made, String(path.at(-1)));
  }
  const expected = key === undefined ? "array" : "object";
  if (container.type !== expected) throw invalidSettings(file, `${file}: ${path.join(".")} is not an ${expected}.`);

  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const outer = /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", container.offset) + 1))?.[0] ?? "";
  const json = asciiJson(value, unit);
  const item = `\n${key === undefined ? "" : `${JSON.stringify(key)}: `}${json}`.replaceAll(
    "\n",
    newline + outer + unit,
  );

  const close = container.offset + container.length - 1;
  const end = text.slice(0, close).replace(/[ \t\r\n]+$/, "").length;
  const last = container.children?.at(-1);
  if (!last) return text.slice(0, end) + item + (end === close ? newline + outer : "") + text.slice(end);
  const lastEnd = last.offset + last.length;
  if (commaAt(text, lastEnd) !== undefined) return `${text.slice(0, end)}${item},${text.slice(end)}`;
  return `${text.slice(0, lastEnd)},${text.slice(lastEnd, end)}${item}${text.slice(end)}`;
}

/** Removes the value at `path`, and then each container above it that this leaves with nothing inside. */
export function remove(text: string, file: string, path: JsonPath): string {
  const value = nodeAt(text, file, path);
  const item = value?.parent?.type === "property" ? value.parent : value;
  const container = item?.parent;
  if (!item || !container) return text;
  const start = text.slice(0, item.offset).replace(/[ \t\r\n]+$/, "").length;
  const end = item.offset + item.length;
  const ownComma = commaAt(text, end);
  // A comment on the line above must not swallow what follows the item on its line.
  const glue = /\/\/[^\n"]*$/.test(text.slice(0, start)) && !/^,?[ \t]*\r?\n/.test(text.slice(end)) ? "\n" : "";
  const after = ownComma === undefined ? text.slice(end) : text.slice(end, ownComma) + text.slice(ownComma + 1);
  const previous = container.children?.[container.children.indexOf(item) - 1];
  const earlierComma =
    previous && ownComma === undefined ? commaAt(text, previous.offset + previous.length) : undefined;
  const before =
    earlierComma === undefined
      ? text.slice(0, start)
      : text.slice(0, earlierComma) + text.slice(earlierComma + 1, start);

  const isEmptied = start === container.offset + 1 && /^\s*[\]}]/.test(after);
  if (!isEmptied) return before + glue + after;
  return path.length > 1 ? remove(text, file, path.slice(0, -1)) : before + after.trimStart();
}

/** The offset of the comma that comes next after `offset`, past blanks and comments. */
function commaAt(text: string, offset: number): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(offset);
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

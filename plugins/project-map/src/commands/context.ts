import { type CommandResult, DiagnosticError } from "@cuecard/core";
import { MAX_FILE_BYTES } from "../parse/skip.ts";
import { parseQuery } from "../search/query.ts";
import { type Hit, search } from "../search/search.ts";
import { withIndex } from "../search/search-index.ts";
import { QUERY_WEIGHTS } from "../search/weights.ts";
import { layoutOf } from "../store/layout.ts";
import { printable } from "../text.ts";
import { type MapCommandContext, refresh } from "./build.ts";

const MAX_QUERY_LENGTH = 10_000;
/** At least this many of the best files are read, and ranked again by what they say. */
const FILES_READ = 25;

export async function findContext(context: MapCommandContext, query: string, limit: number): Promise<CommandResult> {
  if (!query.trim() || query.length > MAX_QUERY_LENGTH) {
    throw new DiagnosticError({
      code: "map_query_invalid",
      message: query.trim()
        ? `The query has ${query.length} characters, over the limit of ${MAX_QUERY_LENGTH}.`
        : "The query is empty.",
      fix: "Describe the task in a sentence or two.",
    });
  }
  await refresh(context);
  context.progress("Searching");
  const effort = { files: Math.max(limit, FILES_READ), characters: Infinity, charactersPerFile: MAX_FILE_BYTES };
  const hits = withIndex(layoutOf(context), (index) =>
    search(context.root, index, parseQuery(query, index), effort, QUERY_WEIGHTS),
  );
  const files = (hits ?? [])
    .slice(0, limit)
    .map(({ path, score, symbols, lines }) => ({ path, score, symbols, lines }));
  // A model is given absolute paths; a person at the root reads short ones.
  const prefix = context.caller === "tool" || context.cwd !== context.root ? `${context.root}/` : "";
  const text = files.map((hit) => describeHit(hit, prefix)).join("\n");
  return { data: { files }, text: text || "No file matches. Try other words, or a symbol's name." };
}

function describeHit({ path, symbols, lines }: Pick<Hit, "path" | "symbols" | "lines">, prefix: string): string {
  const rows = [...symbols.map(({ line, signature }) => ({ line, text: signature })), ...lines];
  const inOrder = rows.sort((left, right) => left.line - right.line).map(({ line, text }) => `  ${line}: ${text}`);
  return [printable(prefix + path), ...inOrder].join("\n");
}

import type { Action, Verdict } from "@cuecard/core";
import type { PluginEntry } from "../config/compiled-config.ts";

/** What stands in for the verdict of a guard that has failed: a write asks, and so does a read of its secrets. */
export function failClosed({ name, secrets }: PluginEntry, action: Action): Verdict | undefined {
  const failure = `The guard of cuecard's plugin ${name} failed`;
  if (action.writes.length > 0 || action.effect === "changes") {
    return { decision: "ask", reason: `${failure}, so this write is unchecked.` };
  }
  if (!secrets) return undefined;

  const globs = secrets.map((source) => new RegExp(source, "i"));
  const named = [...(action.shows ?? action.reads), ...action.searches];
  const paths = named.filter((path) => globs.some((glob) => glob.test(path)));
  if (paths.length > 0) return { decision: "ask", reason: `${failure}, and this may show a secret file.`, paths };
  // Only the guard could tell which files a search reaches. One that skips both kinds hardly ever meets a secret.
  const searchesAll = action.contentSearches?.some(({ skipsHidden, skipsIgnored }) => !skipsHidden || !skipsIgnored);
  if (!searchesAll) return undefined;
  return { decision: "ask", reason: `${failure}, and this search may show a secret file.`, paths: action.searches };
}

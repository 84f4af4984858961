import { resolve } from "node:path";
import type { FullContext } from "@cuecard/core";

/** What the plugin keeps for a conversation. */
export interface Memory {
  version: 1;
  /** The change in progress. It is `firm` once named or written to, and then reading another does not replace it. */
  active?: { root: string; name: string; firm: boolean };
  /** By absolute path, the files that were written and do not validate, each with the agent that wrote it. */
  invalid: Record<string, { stamp: string; problems: string[]; agent?: string | undefined }>;
}

export function recall({ state }: FullContext<unknown>): Memory {
  const memory = state.conversation.get<Memory>();
  return memory?.version === 1 ? memory : { version: 1, invalid: {} };
}

/** Where a path lies in an `openspec/` folder. */
export interface Place {
  path: string;
  root: string;
  /** The active change that holds it; undefined under the main specs. */
  change: string | undefined;
  /** The rest of the path, below the change or below `openspec/`. */
  rest: string;
}

export function locatePaths(context: FullContext<unknown>, paths: string[]): Place[] {
  return paths.flatMap((given) => {
    const [, root, change, rest = ""] =
      /^(|.*?\/)openspec\/(?:changes\/([^/]+)(?:\/|$)|(?=specs\/))(.*)/.exec(given) ?? [];
    if (root === undefined || change === "archive" || change?.startsWith(".")) return [];
    return [{ path: resolve(context.root, given), root: resolve(context.root, root), change, rest }];
  });
}

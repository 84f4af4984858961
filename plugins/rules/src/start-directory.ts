import { type FullContext, MAIN_AGENT } from "@cuecard/core";
import { isWithin, relativePath } from "@cuecard/files";

/** Keeps where the host was started, which decides what it loads. */
export function noteStartDirectory({ event, root, cwd, state }: FullContext<unknown>): void {
  if (event.kind !== "start" || event.agent !== MAIN_AGENT) return;
  const isBelowRoot = cwd !== root && isWithin(root, cwd);
  state.conversation.set(isBelowRoot ? `${relativePath(root, cwd)}/` : undefined);
}

/** Where the host was started, as a rule's `base`. */
export function getStartDirectory({ state }: FullContext<unknown>): string {
  return state.conversation.get<string>() ?? "";
}

import { type FullContext, type FullState, MAIN_AGENT } from "@cuecard/core";

/** `command` is `cuecard plan on`, which outranks the host's own plan mode. */
export type Mode = "off" | "host" | "command";

/** What earlier events of a conversation said, since not every event says it. */
export interface Remembered {
  /** The agents that are in the host's plan mode. */
  planning: string[];
  planDirectories: string[];
  /** How often the conversation was started or resumed under `plan on`. */
  starts: number;
}

/** The latest `plan on --all` or `plan off --all`. */
export interface CloneSwitch {
  active: boolean;
  /** New for each such command. */
  id: string;
}

/** The latest `plan on` or `plan off` in one worktree. It holds until the next one with `--all`. */
export interface WorktreeSwitch {
  active: boolean;
  /** The id of the clone's switch at the time. */
  after?: string | undefined;
}

/** Whichever switch was set later decides. */
export function isActive(own: WorktreeSwitch | undefined, shared: CloneSwitch | undefined): boolean {
  const isOwnLater = own !== undefined && (shared === undefined || own.after === shared.id);
  return (isOwnLater ? own : shared)?.active === true;
}

export function isTurnedOn({ worktree, clone }: FullState): boolean {
  return isActive(worktree.get(), clone.get());
}

export function remembered({ state }: FullContext<unknown>): Remembered {
  return state.conversation.get<Remembered>() ?? { planning: [], planDirectories: [], starts: 0 };
}

export function remember(context: FullContext<unknown>): void {
  const { event, state } = context;
  const before = remembered(context);
  const now = { ...before, planDirectories: event.planDirectories ?? before.planDirectories };
  if (event.planMode !== undefined && event.planMode !== before.planning.includes(event.agent)) {
    now.planning = event.planMode ? [...now.planning, event.agent] : now.planning.filter((id) => id !== event.agent);
  }
  if (event.kind === "start" && event.agent === MAIN_AGENT && isTurnedOn(state)) now.starts++;
  // Outside plan mode nothing needs remembering, and setting state costs a write.
  const matters = now.planning.length + before.planning.length > 0 || isTurnedOn(state);
  if (matters && JSON.stringify(now) !== JSON.stringify(before)) state.conversation.set(now);
}

export function modeOf(context: FullContext<unknown>): Mode {
  if (isTurnedOn(context.state)) return "command";
  // A subagent is no way round its parent's plan mode.
  const { planning } = remembered(context);
  return planning.includes(MAIN_AGENT) || planning.includes(context.event.agent) ? "host" : "off";
}

import type { Scope } from "@cuecard/runtime";

/** It goes up whenever the launcher's text changes, so that a hook can replace an older launcher. */
export const LAUNCHER_VERSION = 2;

/** What the launcher tells a one-shot hook. A hook that an entry runs directly is told only the host. */
export interface HookArguments {
  host: string;
  scope: Scope;
  /** The launcher hands over the host's end as descriptor 3, out of reach of whatever a plugin's child prints. */
  replyDescriptor: number;
  hasOldLauncher: boolean;
  /** The Node that the launcher runs, by the path that it knows. */
  node: string;
  /** The file that names this host process's resident, if it has one. */
  pointer: string | undefined;
  /** The process that is copying the host's pipe into the file on stdin. */
  copierPid: number | undefined;
  /** Where the launcher gave this event to a resident that then did not answer. */
  slot: string | undefined;
  /** Whether that resident was still there when the launcher gave up on it. */
  hasTimedOut: boolean;
}

export function parseHookArguments([host = "", ...options]: string[]): HookArguments {
  const valueAfter = (name: string): string | undefined =>
    options.find((word) => word.startsWith(`${name}=`))?.slice(name.length + 1) || undefined;
  const hasLauncher = options.includes("--reply-to-3");
  return {
    host,
    scope: options.includes("--global") ? "global" : "project",
    // Git Bash passes no such descriptor to a Windows program.
    replyDescriptor: hasLauncher && process.platform !== "win32" ? 3 : 1,
    hasOldLauncher: hasLauncher && valueAfter("--launcher") !== String(LAUNCHER_VERSION),
    node: valueAfter("--node") ?? process.execPath,
    pointer: valueAfter("--pointer"),
    copierPid: Number(valueAfter("--copier")) || undefined,
    slot: valueAfter("--slot"),
    hasTimedOut: options.includes("--timed-out"),
  };
}

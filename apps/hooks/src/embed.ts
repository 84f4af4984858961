import { messageOf, oneLine } from "@cuecard/core";
import { appendLog, entryOf, exchange, findRoot, type Project } from "@cuecard/engine/internal";
import { HOSTS } from "@cuecard/hosts";
import { EMBEDDED_ADAPTERS, type Runtime } from "@cuecard/hosts/internal";
import type { Installation } from "./installation.ts";
import { noteSeen } from "./last-seen.ts";
import { muted } from "./mute.ts";
import { openInstalled } from "./open-project.ts";
import { toolsOf } from "./tools.ts";

/** Attaches cuecard to a host in the same process, for the project around `directory`. Gives what the host expects. */
export async function embed(installation: Installation, id: string, directory: string, api: unknown): Promise<unknown> {
  const host = HOSTS.find((each) => each.id === id);
  const attach = EMBEDDED_ADAPTERS[id];
  if (!host || !attach) return undefined;

  let project: Project | undefined;
  // Looked for at every event, since the config may be added or removed while the host stays up.
  const current = (): Project | undefined => {
    const root = findRoot(directory);
    if (root !== project?.root)
      project = root ? openInstalled(installation, root, host, { isolate: muted }) : undefined;
    return project;
  };
  const fault = (error: unknown): undefined => {
    const message = `The hook failed: ${oneLine(messageOf(error), 300)}`;
    appendLog(project?.stateDirectory, [{ ...entryOf({ severity: "error", code: "hook_failed", message }), host: id }]);
  };
  const runtime: Runtime = {
    fault,
    async exchange(conversation, play, retry = false) {
      try {
        const opened = current();
        const setup = await opened?.setup({ retry });
        if (!opened?.stateDirectory || !setup?.enabled) return undefined;
        noteSeen(opened.stateDirectory, id);
        return await exchange(opened, setup, conversation, play);
      } catch (error) {
        return fault(error);
      }
    },
    async tools() {
      const opened = current();
      return (opened && (await toolsOf(opened).catch(fault))) ?? [];
    },
  };
  return attach(runtime, api as never);
}

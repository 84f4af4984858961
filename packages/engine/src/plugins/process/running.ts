// Kept apart from the code that starts processes, so that a project with only built-in plugins never loads that.

interface Running {
  /** Kills at once, and settles when the process has gone. */
  end(): Promise<void>;
}

export const runningProcesses = new Set<Running>();

/** Ends every plugin's process. Another is started whenever one is needed again. */
export async function endPluginProcesses(): Promise<void> {
  await Promise.all([...runningProcesses].map((running) => running.end()));
}

/** One fact that the model should know. */
export interface Block {
  /** Stable within its plugin. */
  id: string;
  /** The heading. */
  name: string;
  content: string;
  /** A one-line pointer, sent when the content does not fit. */
  brief?: string;
  /** The absolute path of a file that holds the content: where the model is sent when the block is left out. */
  file?: string;
  /** Compared in place of the content, so a change that the model made itself needs no resend. */
  revision?: string;
  /** `pinned` goes first; `low` leaves part of the budget for later blocks. The default is `normal`. */
  priority?: "pinned" | "normal" | "low";
  /**
   * `standing` (the default) is updated, withdrawn, and restored after a compaction.
   * `once` is sent if not held, then left alone until the plugin offers it again.
   */
  lifetime?: "standing" | "once";
  /** `agents` (the default) includes subagents. `user` is shown once a conversation and version, and never sent. */
  audience?: "agents" | "main" | "user";
}

import { utimesSync } from "node:fs";
import { type EngineInput, MAIN_AGENT } from "@cuecard/core";
import { isProcessRunning } from "@cuecard/files";
import { nameLedger } from "../state/formats.ts";
import type { ConversationState } from "./conversation-state.ts";

// What `cuecard status` shows of a conversation. The usual event changes none of it, and so still writes no file.

export function noteActivity(conversation: ConversationState, { event, agent: id = MAIN_AGENT }: EngineInput): void {
  const { record, project } = conversation;
  record.id = conversation.id;
  record.host = project.host.id;
  if (project.hostPid !== undefined) record.hostPid = project.hostPid;
  // The conversation has been resumed in another process.
  else if (record.hostPid !== undefined && !isProcessRunning(record.hostPid)) delete record.hostPid;
  if (event?.source === "clear" && record.hostPid !== undefined) record.clearedAt = Date.now();

  const agent = conversation.agent(id);
  if (event?.kind === "compacted" && event.cause !== "rewind") agent.compactions = (agent.compactions ?? 0) + 1;
  if (id === MAIN_AGENT) return;
  agent.id = id;
  if (event?.kind === "stop") agent.hasStopped = true;
  else if (event) delete agent.hasStopped;
}

/** The time of an agent's ledger is that of its latest event. */
export function touchLedger({ project, id, latestAgent }: ConversationState): void {
  if (!project.stateDirectory) return;
  const now = new Date();
  try {
    utimesSync(`${project.stateDirectory}/${nameLedger(id, latestAgent)}`, now, now);
  } catch {
    // An unwritable state directory is reported where the ledger is written.
  }
}

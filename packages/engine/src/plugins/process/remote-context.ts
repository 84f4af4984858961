import type { Diagnostic, FullContext, Records, Slot } from "@cuecard/core";
import { checkedDiagnostics, copyResult } from "../results.ts";
import { askEngine } from "./channel.ts";
import type { ContextData, HookResult, Question, SlotAddress } from "./protocol.ts";

const copyJson = (value: unknown): unknown => (value === undefined ? undefined : JSON.parse(JSON.stringify(value)));

/** A hook's context inside a plugin's process. It asks the engine for each value once, and collects what is set. */
export function createRemoteContext(
  data: ContextData,
  options: unknown,
): { context: FullContext<unknown>; listChanges(): HookResult["changes"] } {
  const answers = new Map<string, unknown>();
  const changes = new Map<string, HookResult["changes"][number]>();

  const askOnce = <T>(question: Question): T => {
    const key = JSON.stringify(question);
    if (!answers.has(key)) answers.set(key, askEngine(question));
    return copyJson(answers.get(key)) as T;
  };
  const openSlot = (address: SlotAddress): Slot => {
    const key = JSON.stringify(address);
    return {
      get: <T>() =>
        changes.has(key) ? (copyJson(changes.get(key)?.value) as T) : askOnce<T>({ kind: "slot", address }),
      set: (value) => void changes.set(key, { address, value: copyJson(value) }),
    };
  };
  const records: Records = {
    open(record) {
      const slot = openSlot({ record });
      slot.get(); // A key that cannot be used throws here, as it does in the engine.
      return slot;
    },
    list: () => askOnce({ kind: "records" }) ?? [],
  };

  const context: FullContext<unknown> = {
    ...data,
    options,
    state: {
      context: openSlot({ scope: "context" }),
      conversation: openSlot({ scope: "conversation" }),
      worktree: openSlot({ scope: "worktree" }),
      records,
      clone: { get: () => askOnce({ kind: "clone" }) },
    },
    holds: (blockId) => askOnce({ kind: "holds", blockId }) === true,
    cli: () => askOnce({ kind: "cli" }),
    hasTools: () => askOnce({ kind: "hasTools" }) === true,
    ownPaths: () => askOnce({ kind: "ownPaths" }) ?? [],
    readOtherWorktrees: () => askOnce({ kind: "readOtherWorktrees" }) ?? [],
    report(diagnostic) {
      checkedDiagnostics([diagnostic]);
      askEngine({ kind: "report", diagnostic: copyResult(diagnostic) as Diagnostic });
    },
  };
  return { context, listChanges: () => [...changes.values()] };
}

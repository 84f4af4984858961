import {
  type Command,
  type CommandContext,
  type CommandInput,
  type CommandResult,
  type Diagnostic,
  diagnosticOf,
  type FullCommandContext,
  isRecord,
  type Records,
  type Slot,
} from "@cuecard/core";
import { checkedInput } from "./command-input.ts";
import type { CompiledConfig, PluginEntry } from "./config/compiled-config.ts";
import { loadCommands } from "./plugins/load-commands.ts";
import { type Project, projectContext } from "./project.ts";
import { refreshBackup } from "./state/backup.ts";
import { openPluginData, slotOver } from "./state/formats.ts";
import { findInvoker } from "./state/invocations.ts";
import { appendLog, toLogEntry } from "./state/log.ts";
import { openRecords } from "./state/records.ts";
import { prepareStateDirectory, type Store } from "./state/store.ts";
import { type Document, transact } from "./state/transaction.ts";
import { dropUnsentBlocks } from "./state/unsent-blocks.ts";

/** How a command is being run. */
export type Caller = Partial<
  Pick<CommandContext<unknown>, "caller" | "json" | "cwd" | "progress" | "confirm" | "invokedBy">
>;

/** A result with its status and exit code filled in. */
export type Finished = CommandResult & Required<Pick<CommandResult, "status" | "exitCode">>;

/** A plugin's command, ready to run in a project. */
export interface BoundCommand extends Omit<Command, "run"> {
  plugin: string;
  /** Never throws: a failure is a diagnostic in `status`. */
  run(input: CommandInput, caller?: Caller): Promise<Finished>;
}

/** The commands of the plugins that are on. A plugin that fails to give its own is left out. */
export async function bindCommands(project: Project, config: CompiledConfig): Promise<BoundCommand[]> {
  const entries = config.plugins.filter((entry) => !entry.failure && entry.hooks.includes("commands"));
  const lists = await Promise.all(entries.map((entry) => bindPlugin(project, config, entry).catch(() => [])));
  return lists.flat();
}

async function bindPlugin(project: Project, config: CompiledConfig, entry: PluginEntry): Promise<BoundCommand[]> {
  const commands = await loadCommands(entry, project.sources);
  return commands.map((command) => ({
    ...command,
    plugin: entry.name,
    run(input, caller = {}) {
      const warnings: Diagnostic[] = [];
      // Only a person has a terminal to answer questions on.
      const invokedBy = caller.confirm ? undefined : findInvoker(project, command.path, input);
      const context: FullCommandContext<unknown> = {
        ...projectContext(project, config, entry, entry.options, caller.cwd ?? project.root),
        caller: "cli",
        json: false,
        progress: () => undefined,
        ...(invokedBy && { invokedBy }),
        ...caller,
        transact: (change) => transactOn(project.store, entry.name, (worktree) => change(worktree), warnings),
        transactRecords: (change) =>
          transactOn(project.store, entry.name, (worktree, records) => change(records, worktree), warnings),
        transactClone: (change) => transactOn(project.openCloneStore(), entry.name, (clone) => change(clone), warnings),
        dropUnsentBlocks: (conversation) => dropUnsentBlocks(project.store, entry.name, conversation),
        async runCommand(path, otherInput = {}) {
          const other = (await bindCommands(project, config)).find((each) => each.path.join(" ") === path.join(" "));
          return other?.access === "user" ? undefined : other?.run(otherInput, caller);
        },
        log: (diagnostic) => appendLog(project.stateDirectory, [toLogEntry(diagnostic)]),
      };
      return finish(command, warnings, () => {
        const checked = command.passthrough ? input : checkedInput(command, input);
        if (!command.passthrough) prepareIfPossible(project.stateDirectory);
        return command.run(checked, context);
      });
    },
  }));
}

function prepareIfPossible(stateDirectory: string | undefined): void {
  try {
    if (!stateDirectory) return;
    prepareStateDirectory(stateDirectory);
    refreshBackup(stateDirectory, ["data"]);
  } catch {
    // A command that only reads works in a read-only tree; one that writes fails there with the cause.
  }
}

function transactOn<T>(
  store: Store,
  plugin: string,
  change: (worktree: Slot, records: Records) => T,
  warnings: Diagnostic[],
): Promise<T> {
  return transact(store, (transaction) => {
    const document = openPluginData(transaction, plugin);
    warnings.push(...transaction.diagnostics);
    transaction.assertWritable();
    return change(documentSlot(document), openRecords(transaction, plugin, documentSlot));
  });
}

function documentSlot(document: Document<unknown>): Slot {
  return slotOver(
    () => document.value,
    (value) => Object.assign(document, { value }),
  );
}

/** Runs a command's work, turning whatever it throws into its empty shape and one diagnostic. */
export async function finish(
  command: Pick<Command, "empty">,
  warnings: Diagnostic[],
  work: () => CommandResult | Promise<CommandResult>,
): Promise<Finished> {
  try {
    const given: unknown = await work();
    const result: CommandResult = isRecord(given) ? given : {};
    const status = [...warnings, ...(result.status ?? [])];
    const failed = status.some(({ severity }) => severity === "error");
    return { ...result, status, exitCode: result.exitCode ?? (failed ? 1 : 0) };
  } catch (error) {
    const diagnostic = diagnosticOf(error, "command_failed");
    return { data: command.empty ?? {}, status: [diagnostic], exitCode: diagnostic.code === "cancelled" ? 130 : 1 };
  }
}

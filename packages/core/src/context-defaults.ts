import type { CommandContext, FullCommand, FullCommandContext } from "./contracts/command.ts";
import type { Context, FullContext, FullProjectContext, ProjectContext, Records, Slot } from "./contracts/context.ts";
import type { FullPlugin, Plugin } from "./contracts/plugin.ts";

/**
 * Like `definePlugin`, for a plugin that programs may also call with a `Context` or a `CommandContext` of their own.
 * What such a context lacks is filled in: the process's environment, no other worktrees, and records and clone-wide
 * state that are empty and are not kept.
 */
export function withContextDefaults<Options>(plugin: FullPlugin<Options>): Plugin<Options> {
  const { observe, guard, blocks, stop, check, reportStatus, commands } = plugin;
  const filled: Plugin<Options> = { ...plugin };
  if (observe) filled.observe = (context) => observe.call(plugin, fillContext(context));
  if (guard) filled.guard = (action, context) => guard.call(plugin, action, fillContext(context));
  if (blocks) filled.blocks = (context) => blocks.call(plugin, fillContext(context));
  if (stop) filled.stop = (context) => stop.call(plugin, fillContext(context));
  if (check) filled.check = (context) => check.call(plugin, fillContext(context));
  if (reportStatus) filled.reportStatus = (context) => reportStatus.call(plugin, fillContext(context));
  if (commands) filled.commands = async (options) => (await commands.call(plugin, options)).map(fillCommand);
  return filled;
}

function fillCommand<Options>(command: FullCommand<Options>): FullCommand<Options> {
  return { ...command, run: (input, context) => command.run(input, fillCommandContext(context)) };
}

function fillContext<Options>(context: Context<Options>): FullContext<Options> {
  if (isFull(context)) return context as FullContext<Options>;
  const state = extend(context.state, { records: NO_RECORDS, clone: EMPTY_SLOT });
  return extend(fillProjectContext(context), { state });
}

function fillCommandContext<Options>(context: CommandContext<Options>): FullCommandContext<Options> {
  if (isFull(context)) return context as FullCommandContext<Options>;
  return extend(fillProjectContext(context), {
    transactRecords: <T>(change: (records: Records, worktree: Slot) => T) =>
      context.transact((worktree) => change(NO_RECORDS, worktree)),
    transactClone: async <T>(change: (clone: Slot) => T) => change(EMPTY_SLOT),
  });
}

function fillProjectContext<Given extends ProjectContext<unknown>>(
  context: Given,
): Given & Pick<FullProjectContext<unknown>, "env" | "readOtherWorktrees"> {
  const { env = process.env } = context as Partial<FullProjectContext<unknown>>;
  return extend(context, { env, readOtherWorktrees: () => [] });
}

function isFull(context: ProjectContext<unknown>): boolean {
  return "readOtherWorktrees" in context;
}

/** Inherits from `given`, since a spread would lose the methods of a class. */
function extend<Given extends object, Added extends object>(given: Given, added: Added): Given & Added {
  return Object.create(given, Object.getOwnPropertyDescriptors({ ...given, ...added }));
}

const EMPTY_SLOT: Slot = { get: () => undefined, set: () => undefined };
const NO_RECORDS: Records = { open: () => EMPTY_SLOT, list: () => [] };

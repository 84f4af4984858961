import { join } from "node:path";
import type { Action, FullContext } from "@cuecard/core";
import { isWithin } from "@cuecard/files";
import { readKind } from "../project/disk.ts";
import { changeNames } from "../project/items.ts";
import { findNearestRoot, holdsPlanning, openProject, type Project } from "../project/project.ts";
import { locatePaths, type Memory } from "./memory.ts";

/** The OpenSpec project that the agent is in, or the store that it points to. */
export async function findProject(context: FullContext<unknown>): Promise<Project | undefined> {
  const root = findNearestRoot(isWithin(context.root, context.cwd) ? context.cwd : context.root, context.root);
  if (!root) return undefined;
  const project = openProject(root, context.env, context.cacheDirectory);
  if (holdsPlanning(root)) return project;
  const { followPointer } = await import("../project/root.ts");
  return openProject((await followPointer(project)).path, context.env, context.cacheDirectory);
}

/** The change that this event makes the active one, if it does. */
export async function changeChosenBy(
  context: FullContext<unknown>,
  current: Memory["active"],
): Promise<Memory["active"]> {
  const { prompt, typed, action } = context.event;
  if (prompt && typed !== false) {
    const project = await findProject(context);
    const name = project && firstNamed(prompt, changeNames(project));
    return name ? { root: project.root, name, firm: true } : undefined;
  }
  const touched = (paths: string[], firm: boolean): Memory["active"] => {
    const changes = locatePaths(context, paths).flatMap(({ root, change }) =>
      change ? [{ root, name: change, firm }] : [],
    );
    const [first] = changes;
    const isOne = changes.every(({ root, name }) => root === first?.root && name === first.name);
    return isOne && exists(first) ? first : undefined;
  };
  const commands = openspecCommandsIn(action);
  const made = commands.filter((words) => words.includes("new"));
  const written = touched(action?.writes ?? [], true) ?? (await namedIn(context, made.flat(), true));
  if (written || (current?.firm && exists(current))) return written;
  return touched(action?.reads ?? [], false) ?? namedIn(context, commands.flat(), false);
}

/** The arguments of each OpenSpec command that a call runs, through either program. */
function openspecCommandsIn(action: Action | undefined): string[][] {
  return (action?.programs ?? []).flatMap(({ argv }) => {
    const at = argv.findIndex((word) => /(?:^|\/)openspec(?:\.js|@[^/]*)?$/.test(word));
    return at < 0 ? [] : [argv.slice(at + 1).flatMap((word) => word.split("="))];
  });
}

/** The change that a command's words name, if they name only one. */
async function namedIn(context: FullContext<unknown>, words: string[], firm: boolean): Promise<Memory["active"]> {
  const project = words.length > 0 ? await findProject(context) : undefined;
  const [name, other] = project ? changeNames(project).filter((each) => words.includes(each)) : [];
  return project && name && !other ? { root: project.root, name, firm } : undefined;
}

export function exists(change: Memory["active"]): change is NonNullable<Memory["active"]> {
  return change !== undefined && readKind(join(change.root, "openspec", "changes", change.name)) === "directory";
}

function firstNamed(prompt: string, names: string[]): string | undefined {
  const text = prompt.toLowerCase();
  const isWordAt = (index: number): boolean => /[\w-]/.test(text.charAt(index));
  const findPosition = (name: string): number => {
    let index = text.indexOf(name);
    while (index >= 0 && (isWordAt(index - 1) || isWordAt(index + name.length))) index = text.indexOf(name, index + 1);
    return index;
  };
  const found = names.map((name) => ({ name, at: findPosition(name.toLowerCase()) })).filter(({ at }) => at >= 0);
  return found.sort((a, b) => a.at - b.at || b.name.length - a.name.length)[0]?.name;
}

import type { Event } from "@cuecard/core";
import { measureAge } from "@cuecard/files";
import { inspect } from "../disk.ts";
import { isOutsideRoot } from "../paths.ts";
import { EDITION, type Head, hashOptions, headPath, type Layout, layoutOf, readHead } from "../store/layout.ts";
import { measureReflog } from "../store/reflog.ts";
import { findSiblingMap } from "../store/sibling-map.ts";
import { isUpdating, measureRequestAge } from "../store/update-queue.ts";
import type { MapContext } from "./state.ts";
import { canParse, staleFix } from "./wording.ts";

/** A conversation's start looks for what was changed in an editor, unless the map was checked this recently. */
const RECENT_MS = 60_000;

/** Asks for an update where this event shows that the map is behind. It never waits for one. */
export async function keepFresh(context: MapContext): Promise<void> {
  const { event } = context;
  if (event.kind === "before-tool" || event.kind === "compacted") return;
  const layout = layoutOf(context);
  const head = readHead(layout);
  const isDue = head ? changesFiles(event) || isBehind(context, layout, head) : lacksOwnMap(event, layout);
  if (isDue) await requestUpdate(context);
}

function changesFiles({ action, succeeded }: Event): boolean {
  if (!action || (succeeded === false && action.command === undefined)) return false;
  // A command such as `git restore .` changes files that it does not name.
  if (action.writes.length === 0) return action.effect === "changes" && action.command !== undefined;
  return action.writes.some((path) => !isOutsideRoot(path) && !path.startsWith(".cuecard/"));
}

function isBehind({ event, options }: MapContext, layout: Layout, head: Head): boolean {
  // Of the tools, only the shell can pull or check out.
  if (event.action && event.action.command === undefined) return false;
  if (head.edition !== EDITION || head.optionsHash !== hashOptions(options)) return true;
  if (measureRequestAge(layout) !== undefined) return true;
  if (measureReflog(layout.root) !== head.reflogBytes) return true;
  if (head.cloneReflogBytes?.some(([clone, bytes]) => measureReflog(`${layout.root}/${clone}`) !== bytes)) return true;
  return event.kind === "start" && (measureAge(`${layout.store}/journal.json`) ?? RECENT_MS) >= RECENT_MS;
}

/** Whether a map was asked for and cannot be read here: it is damaged, or so far only another worktree has one. */
function lacksOwnMap({ kind }: Event, layout: Layout): boolean {
  if (kind === "after-tool" || isUpdating(layout)) return false;
  return inspect(headPath(layout)) !== undefined || findSiblingMap(layout.root) !== undefined;
}

/** Has the map updated in the background. False where this runtime cannot, since it has no CLI or no parsers. */
export async function requestUpdate(context: MapContext): Promise<boolean> {
  const cli = context.cli();
  if (!cli || !context.stateDirectory || !canParse(context)) return false;
  // Pairs in the tree are the project's files, which plan mode leaves alone.
  const mustWait = context.dryRun || (context.event.planMode === true && context.options.location === "tree");
  if (!mustWait) await (await import("./start-updater.ts")).startUpdater(context, cli);
  return true;
}

/** For a map that is known to be stale. The user hears of it only where nothing will update it. */
export async function updateOrReport(context: MapContext): Promise<void> {
  if (await requestUpdate(context)) return;
  context.report({ severity: "info", code: "map_stale", message: "The project map is stale.", fix: staleFix(context) });
}

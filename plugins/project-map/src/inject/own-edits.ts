import { hashText } from "@cuecard/core";
import { below, isOutsideRoot, parentOf } from "../paths.ts";
import { layoutOf, readHead } from "../store/layout.ts";
import { type DirectoryRecord, openTable } from "../store/tables.ts";
import { amend, blockIdOf, type ContextState, type MapContext, type OwnEdits } from "./state.ts";

const MAX_WRITES = 200;

/** Remembers what the agent is about to change, so that its own work never makes a pair count as changed. */
export function noteOwnEdits(context: MapContext): void {
  const { kind, action } = context.event;
  if (kind !== "before-tool" || !action?.writes.length) return;
  const layout = layoutOf(context);
  const head = readHead(layout);
  if (!head) return;
  const recordOf = openTable(layout, "directories", head.shards);
  const edited = context.state.context.get<ContextState>()?.edited ?? {};
  for (const path of action.writes.slice(0, MAX_WRITES).filter((each) => each !== "." && !isOutsideRoot(each))) {
    for (let directory = parentOf(path); ; directory = parentOf(directory)) {
      const record = recordOf(directory);
      const own = edited[blockIdOf(directory)];
      const [name = ""] = below(directory, path).split("/", 1);
      if (record && !own?.names.includes(name)) {
        const names = [...(own?.names ?? []), name];
        edited[blockIdOf(directory)] = { names, revision: revisionOf(record, own), rest: restOf(record, names) };
      }
      // A deletion can empty a directory, and so take it out of the pairs above.
      if (directory === "." || (record && !action.deletes?.includes(path))) break;
    }
  }
  amend<ContextState>(context.state.context, { edited });
}

/** A directory's revision, as far as others have changed it. */
export function revisionOf(record: DirectoryRecord, own: OwnEdits | undefined): string {
  return own && own.rest === restOf(record, own.names) ? own.revision : record.revision;
}

function restOf({ outlines = [], subdirectories }: DirectoryRecord, names: string[]): string {
  const files = outlines.filter(([name]) => !names.includes(name));
  return hashText([files, subdirectories.filter((name) => !names.includes(name))].join("\n"));
}

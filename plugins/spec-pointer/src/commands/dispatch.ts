import type { CommandInput, CommandResult, Diagnostic } from "@cuecard/core";
import { type DispatchSettings, dispatch } from "@cuecard/files";
import type { CliContext } from "../settings.ts";
import { scanSpecs, unknownSpec } from "../specs/scan.ts";
import { findSpec, linkedIds } from "../specs/spec-index.ts";
import { specLine } from "../wording.ts";

/** `dispatch`, with a pointer into the child's own tree for each `[[id]]` in the prompt. */
export function dispatchWithSpecs(input: CommandInput, context: CliContext): Promise<CommandResult> {
  const { options } = context;
  const addLines: DispatchSettings["addLines"] = ({ prompt, root, base }) => {
    const status: Diagnostic[] = [];
    const ids = linkedIds(prompt).slice(0, 100);
    if (ids.length === 0) return { lines: [], status };
    const { index } = scanSpecs({ root, options });
    const lines = ids.flatMap((id) => {
      const spec = findSpec(index, id);
      if (spec) return [specLine(root, spec)];
      const message = `No spec on ${base} has the id ${id}, so it gets no pointer.`;
      status.push({ severity: "warning", ...unknownSpec(index, id), message });
      return [];
    });
    return { lines: [...new Set(lines)], status };
  };
  return dispatch(input, context, { base: options.base, worktrees: options.worktrees, addLines });
}

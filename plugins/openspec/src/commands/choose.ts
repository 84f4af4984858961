import { join } from "node:path";
import { nearestName } from "@cuecard/core";
import type { Call } from "../cli/call.ts";
import { COMMAND, fail } from "../messages.ts";
import { readKind } from "../project/disk.ts";
import {
  changeNames,
  describeNesting,
  isOneSegment,
  isSpecId,
  NESTING_FIX,
  nestedChanges,
  specIds,
} from "../project/items.ts";
import type { Project } from "../project/project.ts";

export type ItemType = "change" | "spec";

/** Whether `name` is a change or a spec. With `--type` it need not exist, but must stay inside its folder. */
export function chooseItemType(call: Call, project: Project, name: string, badNameCode: string): ItemType {
  const type = call.value("type")?.toLowerCase();
  if (type === "change" || type === "spec") {
    if (type === "change" ? isOneSegment(name) : isSpecId(name)) return type;
    fail(badNameCode, `"${name}" cannot be the name of a ${type}.`, "Give its name, not a path.");
  }
  const [changes, specs] = [changeNames(project), specIds(project.specsDirectory)];
  if (changes.includes(name) && specs.includes(name)) {
    fail("ambiguous_item", `${name} is both a change and a spec.`, "Pass --type change or --type spec.");
  }
  if (changes.includes(name)) return "change";
  if (specs.includes(name)) return "spec";
  return fail("unknown_item", `No change or spec is named "${name}".`, suggest(name, [...changes, ...specs]));
}

/** The change named by `--change`. */
export function chooseChange(call: Call, project: Project): string {
  const name = call.value("change");
  const choices = (): string => suggest(name ?? "", changeNames(project));
  if (!name) fail("change_error", "Name the change with --change.", choices());
  if (!isOneSegment(name) || name.startsWith(".") || name === "archive") {
    fail("change_error", `"${name}" cannot be the name of a change.`, choices());
  }
  if (readKind(join(project.changesDirectory, name)) !== "directory") {
    fail("change_error", `No change is named "${name}".`, choices());
  }
  refuseNesting(project, name, "change_error");
  return name;
}

export function refuseNesting(project: Project, name: string, code: string): void {
  const nested = nestedChanges(project, name);
  if (nested.length > 0) fail(code, describeNesting(name, nested), NESTING_FIX);
}

const LISTED_NAMES = 20;

export function suggest(name: string, names: string[]): string {
  const nearest = name && nearestName(name, names);
  if (nearest) return `Did you mean ${nearest}?`;
  if (names.length === 0) return `There is none yet. Start one with: ${COMMAND} new change NAME`;
  return names.length > LISTED_NAMES ? `See ${COMMAND} list.` : `Use one of: ${names.join(", ")}.`;
}

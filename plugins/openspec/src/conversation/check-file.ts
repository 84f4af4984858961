import type { Environment } from "@cuecard/core";
import { messageOf, oneLine } from "@cuecard/core";
import { parseDelta } from "../parsing/delta.ts";
import { readText } from "../project/disk.ts";
import { openProject, specPath } from "../project/project.ts";
import { emptinessIssues, MISPLACED_DELTA, validateDelta } from "../validation/delta.ts";
import { describeIssue, failures, type Issue } from "../validation/issue.ts";
import { validateSpec } from "../validation/spec.ts";
import type { Place } from "./memory.ts";

const LISTED_PROBLEMS = 5;
const PROBLEM_LIMIT = 300;

/** Why a file under a `specs/` folder fails validation, in a few lines; none if it passes or is gone. */
export function checkFile(env: Environment, place: Place, strict: boolean): string[] {
  let problems: string[];
  try {
    problems = failures(findIssues(env, place), strict).map(describeIssue);
  } catch (error) {
    problems = [messageOf(error)];
  }
  const more = problems.length > LISTED_PROBLEMS ? [`${problems.length - LISTED_PROBLEMS} more.`] : [];
  return [...problems.slice(0, LISTED_PROBLEMS).map((problem) => oneLine(problem, PROBLEM_LIMIT)), ...more];
}

function findIssues(env: Environment, { path, root, change, rest }: Place): Issue[] {
  const id = /^specs\/(.+)\/spec\.md$/.exec(rest)?.[1];
  const text = id || change ? readText(path) : undefined;
  if (text === undefined) return [];
  if (!change) return validateSpec(text);
  const delta = parseDelta(text);
  if (id) {
    const mainSpec = readText(specPath(openProject(root, env), id));
    return [...validateDelta(delta, rest, mainSpec), ...emptinessIssues(delta, rest)];
  }
  const isMisplaced = rest === "specs/spec.md" || delta.operations.length > 0;
  return isMisplaced ? [{ level: "ERROR", path: rest, message: MISPLACED_DELTA }] : [];
}

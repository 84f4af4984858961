import { existsSync, lstatSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { type Diagnostic, type Environment, hashText } from "@cuecard/core";
import { homeDirectory } from "@cuecard/files";
import { findCloneState, STATE_DIRECTORY } from "./directories.ts";
import { isTracked } from "./tracked-files.ts";

export interface StateChoice {
  directory: string;
  /** Why `.cuecard/` is passed over, where the user should know. */
  warning?: Diagnostic;
}

/** The folders in which cuecard and its plugins make folders of their own. A link anywhere deeper is only replaced. */
const NESTING_FOLDERS = ["cache", "records"];

/** Where a project's state is kept: in `.cuecard/`, unless it has no config in its tree or that cannot be trusted. */
export function chooseStateDirectory(root: string, hasOwnConfig: boolean, env: Environment): StateChoice {
  const inTree = join(root, STATE_DIRECTORY);
  const inClone = findCloneState(root);
  const exists = lstatSync(inTree, { throwIfNoEntry: false }) !== undefined;
  const obstacle = exists ? findObstacle(root, inClone !== undefined, env) : undefined;
  const isInUse = hasOwnConfig || existsSync(join(inTree, ".gitignore"));
  if (!obstacle) return { directory: isInUse ? inTree : (inClone ?? inTree) };

  const userState = env.XDG_STATE_HOME || join(homeDirectory(env), ".local", "state");
  const directory = inClone ?? join(userState, "cuecard", hashText(root));
  const message = `${obstacle.cause}, so cuecard leaves ${STATE_DIRECTORY} alone and keeps its state in ${directory}.`;
  const warning: Diagnostic = {
    severity: "warning",
    code: "state_ignored",
    message,
    target: STATE_DIRECTORY,
    fix: obstacle.fix,
  };
  return { directory, warning };
}

function findObstacle(root: string, hasGit: boolean, env: Environment): { cause: string; fix: string } | undefined {
  if (isTracked(root, STATE_DIRECTORY, env)) {
    return { cause: `git tracks files in ${STATE_DIRECTORY}`, fix: `Take them out with: git rm -r ${STATE_DIRECTORY}` };
  }
  // With no git to say what came with the project, the map's folders are searched too.
  const folders = ["", ...NESTING_FOLDERS, ...(hasGit ? [] : ["map"])].map((name) => join(root, STATE_DIRECTORY, name));
  const link = folders.map(findLink).find(Boolean);
  return link ? { cause: `${link} is a link`, fix: "Delete the link." } : undefined;
}

function findLink(directory: string): string | undefined {
  try {
    const link =
      existsSync(directory) && readdirSync(directory, { withFileTypes: true }).find((entry) => entry.isSymbolicLink());
    return link ? join(directory, link.name) : undefined;
  } catch {
    return undefined; // It is no directory, which is reported at the first write.
  }
}

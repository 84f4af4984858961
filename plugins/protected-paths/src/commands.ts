import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { DiagnosticError, type FullCommand, type FullCommandContext, oneLine, shellQuote } from "@cuecard/core";
import { homeDirectory, isWithin, realPath, relativePath } from "@cuecard/files";
import { type AddedPath, readAddedPaths, writeAddedPaths } from "./added-paths.ts";
import { fold } from "./fold.ts";
import type { ProtectedPathsOptions } from "./patterns.ts";

const MAX_PATHS = 200;
const MAX_PATH_LENGTH = 1000;
const MAX_REASON_LENGTH = 300;

type Context = FullCommandContext<ProtectedPathsOptions>;

/** The path from the root and its patterns. A name with `*` that no file has is taken as a pattern. */
function locate(given: string, { root, cwd, env }: Context): AddedPath {
  const refuse = (problem: string): DiagnosticError =>
    new DiagnosticError({
      code: "protect_path_invalid",
      message: `The path ${problem}.`,
      fix: "Give a file or a directory inside the project.",
    });
  if (given.trim() === "") throw refuse("is empty");
  if (given.length > MAX_PATH_LENGTH) throw refuse(`is over ${MAX_PATH_LENGTH} characters long`);
  if (/[\r\n\0]/.test(given)) throw refuse("has a line break");

  const expanded = given.replaceAll("\\", "/").replace(/^~(?=\/|$)/, () => homeDirectory(env));
  const spelled = resolve(cwd, expanded);
  const spellings = [spelled, join(realPath(dirname(spelled)), basename(spelled)), realPath(spelled)];
  const inside = spellings.filter((path) => isWithin(root, path)).map((path) => relativePath(root, path));
  const [path] = inside;
  if (path === undefined) throw refuse(`${oneLine(given, 200)} is outside the project`);
  if (path === "") return { path: ".", patterns: ["**"] };
  if (path.includes("*") && !existsSync(spelled)) {
    const escaped = path.replace(/[[\]]/g, "\\$&");
    return { path, patterns: [path.startsWith("*") ? escaped : `/${escaped}`] };
  }
  const literals = inside.map((name) => `/${(name || "*").replace(/[*?[\]]| $/g, "\\$&")}`);
  return { path, patterns: [...new Set(literals)] };
}

const protect: FullCommand<ProtectedPathsOptions> = {
  path: ["protect"],
  description: "Stop every later write to a path, as when the user says not to touch it. Only the user can lift it.",
  arguments: [
    { name: "path", required: true, description: "A file, a directory or a glob." },
    { name: "reason", flag: true, placeholder: "TEXT", description: "Told to an agent that is stopped." },
  ],
  examples: [["Keep agents out of a directory", 'cuecard protect src/legacy --reason "It is being rewritten."']],
  access: "tool",
  effect: "none",
  empty: { protected: [] },
  async run(input, context) {
    const entry = locate(String(input.path), context);
    const reason = oneLine(String(input.reason ?? ""), MAX_REASON_LENGTH);
    if (reason) entry.reason = reason;
    if (context.caller === "tool" || context.invokedBy) entry.byAgent = true;
    const all = await context.transact((worktree) => {
      const paths = addPath(readAddedPaths(worktree), entry);
      writeAddedPaths(worktree, paths);
      return paths;
    });
    const isMissing = !entry.path.includes("*") && !existsSync(resolve(context.root, entry.path));
    const note = isMissing ? " Nothing has that name yet." : "";
    const text = `${entry.path} is protected in this worktree.${note} The user can lift that with: cuecard unprotect ${shellQuote(String(input.path))}`;
    return { data: report(all), text };
  },
};

function addPath(paths: AddedPath[], entry: AddedPath): AddedPath[] {
  const earlier = paths.find(({ path }) => fold(path) === fold(entry.path));
  // An agent may not reword what the user has said.
  if (earlier && (!entry.reason || (entry.byAgent && !earlier.byAgent))) return paths;
  if (earlier) return paths.map((each) => (each === earlier ? entry : each));
  if (paths.length < MAX_PATHS) return [...paths, entry];
  throw new DiagnosticError({
    code: "protect_limit_reached",
    message: `${MAX_PATHS} paths are already protected this way.`,
    fix: "Protect a directory in place of its files, or list patterns in cuecard.yaml.",
  });
}

const unprotect: FullCommand<ProtectedPathsOptions> = {
  path: ["unprotect"],
  description: "Lift what `protect` added. Only the user may.",
  arguments: [{ name: "path", required: true, description: "The path that was given to `protect`." }],
  examples: [["Let agents work there again", "cuecard unprotect src/legacy"]],
  access: "user",
  effect: "none",
  empty: { protected: [] },
  async run(input, context) {
    const { path } = locate(String(input.path), context);
    const left = await context.transact((worktree) => {
      const paths = readAddedPaths(worktree);
      const others = paths.filter((each) => fold(each.path) !== fold(path));
      if (others.length === paths.length) throw describeUnknown(path, paths);
      writeAddedPaths(worktree, others);
      return others;
    });
    return { data: report(left), text: `${path} is no longer protected by \`cuecard protect\`.` };
  },
};

function describeUnknown(path: string, paths: AddedPath[]): DiagnosticError {
  const names = oneLine(paths.map((each) => each.path).join(", "), 500);
  const choices = names ? `Give one of these, from the project's root: ${names}. ` : "";
  return new DiagnosticError({
    code: "protect_path_unknown",
    message: `${path} was not added with \`cuecard protect\`.`,
    target: path,
    fix: `${choices}To lift a pattern of the config, edit cuecard.yaml.`,
  });
}

function report(paths: AddedPath[]): object {
  return { protected: paths.map(({ path, reason }) => ({ path, reason })) };
}

export const commands: FullCommand<ProtectedPathsOptions>[] = [protect, unprotect];

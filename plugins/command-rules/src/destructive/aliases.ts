import { parseGitCall } from "@cuecard/files";
import { splitWords } from "../match-syntax.ts";
import type { Git } from "./git.ts";
import type { GitRun } from "./loss.ts";

/** Everyday subcommands whose effect the shell analysis gives as unknown. An alias cannot take such a name. */
const BUILT_IN = new Set(["fetch", "grep", "submodule", "bisect"]);

/** The runs that an alias stands for, or the run itself if it is none. Of a shell alias, its plain git commands. */
export function expandAlias(run: GitRun, git: Git): GitRun[] {
  const { subcommand, globals, args } = run.call;
  if (BUILT_IN.has(subcommand) || !/^[\w-]+$/.test(subcommand)) return [run];
  const key = `alias.${subcommand}`;
  const given = globals.findLast((word) => word.startsWith(`${key}=`))?.slice(key.length + 1);
  const alias = given ?? git.tryRead(run.cwd, ["config", "--get", key])?.trim();
  if (!alias) return [run];

  const lines = (alias.startsWith("!") ? alias.slice(1).split(/[;&|{}\n]+/) : [`git ${alias}`]).map(splitWords);
  lines.at(-1)?.push(...args);
  return lines.flatMap((argv) => {
    const call = parseGitCall(argv);
    const unexpanded = [...run.unexpanded, ...argv.filter((word) => word.includes("$"))];
    return call ? [{ ...run, call, unexpanded }] : [];
  });
}

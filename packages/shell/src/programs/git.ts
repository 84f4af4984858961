import { dirname } from "node:path";
import { isKnown } from "../analysis/unknowns.ts";
import { hasWildcard } from "../patterns/pattern.ts";
import type { Call } from "./call.ts";
import { mv } from "./copying.ts";
import { expandPathspecs, topLevel, trackedFiles } from "./git-paths.ts";
import { Options } from "./options.ts";
import { gitApply } from "./patching.ts";
import { fileTest, searchFiles } from "./searching.ts";
import { apply, CHANGES, type Handler, LOOKS, parseUsage, RUNS, type Table, UNKNOWN, type Usage } from "./usage.ts";
import { orUnknown } from "./wrappers.ts";

function changePaths(call: Call, pathspecs: string[], change: "writeTree" | "removeTree"): void {
  call.raise("changes");
  for (const path of expandPathspecs(call, pathspecs)) {
    // `git restore .` names no more than `git reset --hard` does.
    if (call.resolve(path) !== topLevel(call)) call[change](path);
  }
}

/** A restore from the index reaches only tracked files, whatever else a wildcard fits. */
function narrowToTracked(call: Call, pathspecs: string[]): string[] {
  return pathspecs.flatMap((pathspec) => {
    const isPlainGlob = hasWildcard(pathspec) && isKnown(pathspec) && !pathspec.startsWith(":");
    return isPlainGlob ? trackedFiles(call, [pathspec]) : [pathspec];
  });
}

const checkout: Handler = (call, args) => {
  const options = new Options(args, { valued: "-b -B --orphan --conflict" });
  const [first = ""] = options.operands;
  const isBranch =
    options.has("-b -B --orphan") ||
    !(call.exists(first) || hasWildcard(first) || (call.exists(dirname(first)) && /\.\w*[a-z]\w*$|^\./i.test(first)));
  const revisions = options.beforeDashes ?? (isBranch ? 1 : 0);
  const pathspecs = options.operands.slice(revisions);
  changePaths(call, revisions > 0 ? pathspecs : narrowToTracked(call, pathspecs), "writeTree");
};

const restore: Handler = (call, args) => {
  const options = new Options(args, { valued: "-s --source --conflict" });
  const isIndexOnly = options.has("-S --staged") && !options.has("-W --worktree");
  const pathspecs = isIndexOnly ? [] : options.operands;
  changePaths(call, options.has("-s --source") ? pathspecs : narrowToTracked(call, pathspecs), "writeTree");
};

const remove: Handler = (call, args) => {
  const options = new Options(args);
  if (options.has("-n --dry-run")) return;
  const pathspecs = options.has("--cached") ? [] : options.operands;
  changePaths(call, pathspecs, "removeTree");
  // Unlike a restore, this takes every file, changed or not.
  if (pathspecs.includes(".")) call.removeTree(".");
};

const clean: Handler = (call, args) => {
  const options = new Options(args, { valued: "-e --exclude" });
  if (options.has("-n --dry-run")) return;
  changePaths(call, options.operands.length > 0 ? options.operands : ["."], "removeTree");
};

const stash: Handler = (call, args) => {
  const options = new Options(args, { valued: "-m --message" });
  const [action = "push"] = options.beforeDashes === 0 ? [] : options.operands;
  if (action === "list" || action === "show") return;
  changePaths(call, action === "push" ? options.operands.slice(options.beforeDashes === 0 ? 0 : 1) : [], "writeTree");
};

const config: Handler = (call, args) => {
  const options = new Options(args, { valued: "-f --file --type --default" });
  const [first = ""] = options.operands;
  const isQuery = options.has("-l --list --get --get-all --get-regexp --get-urlmatch") || /^(get|list)$/.test(first);
  if (isQuery || (options.operands.length < 2 && !options.has("--unset --unset-all --remove-section -e --edit")))
    return;
  call.raise("changes");
  for (const path of options.values("-f --file")) call.write(path);
};

const revParse: Handler = (call, args) => {
  const root = args[0] === "--show-toplevel" ? topLevel(call) : undefined;
  if (root) call.printLines(() => [root]);
};

const listFiles: Handler = (call, args) => {
  const options = new Options(args, { valued: "-x --exclude" });
  const pathspecs = options.operands.length > 0 ? options.operands : ["."];
  for (const path of pathspecs) call.list(path);
  const listsAll = !options.has("-o --others -m --modified -d --deleted -u --unmerged") || options.has("-c --cached");
  // A directory's files are only a guess, so that a command which looks at them all does not count as reading each.
  const filesIn = (directory: string): string => {
    const selecting = [directory, ...pathspecs.filter((pathspec) => pathspec.startsWith(":"))];
    return call.analysis.unknowns.add(`${directory}/…`, () =>
      listsAll ? trackedFiles(call, selecting).join("\n") : "",
    );
  };
  call.printLines(() =>
    expandPathspecs(call, pathspecs).map((path) => (call.isDirectory(path) ? filesIn(path) : path)),
  );
};

const GREP: Usage = {
  valued: "-e -f -A -B -C -m",
  operands: ["text", "list"],
  when: { "-O --open-files-in-pager": UNKNOWN },
};

const grep: Handler = (call, args) => {
  apply(GREP, call, args);
  const options = parseUsage(GREP, args);
  if (!options.has("-l --name-only --files-with-matches -L --files-without-match")) return;
  const pathspecs = [...options.operands];
  const patterns = options.has("-e -f") ? options.values("-e") : pathspecs.splice(0, 1);
  call.printLines(() => {
    const isListed = fileTest(call, patterns, options);
    const files = isListed || pathspecs.length > 0 ? trackedFiles(call, pathspecs) : [];
    return orUnknown(call, searchFiles(call, ".", files, isListed));
  });
};

/** A subcommand that prints the content of the files that it names, as `FILE` or as `REVISION:FILE`. */
function showsFiles(usage: Usage): Handler {
  return (call, args) => {
    apply(usage, call, args);
    const options = parseUsage(usage, args);
    if (options.has("--stat --numstat --shortstat --name-only --name-status --quiet -s -e -t")) return;
    const paths = options.operands.map((operand) => {
      const [, path] = /^[^:]*:(.+)$/.exec(operand) ?? [];
      if (path === undefined) return call.exists(operand) ? operand : undefined;
      return path.startsWith("./") ? path : `${topLevel(call) ?? "."}/${path}`;
    });
    const files = paths.filter((path) => path !== undefined).filter((path) => !call.isDirectory(path));
    call.show(files.flatMap((path) => call.analysis.flow.traceFile(call.resolve(path))));
  };
}

const HISTORY: Usage = { writes: "--output", valued: "-S -G -L -n --grep --author" };

const log: Handler = (call, args) => apply(args.includes("-p") ? showsFiles(HISTORY) : HISTORY, call, args);

/** `git branch` and `git tag` list when given no name, or an option that selects. */
function listsOrChanges(changing: string): Usage {
  return {
    effect: "changes",
    valued: "--sort --format -m -F",
    bare: LOOKS,
    when: {
      "-l --list --contains --no-contains --merged --no-merged --points-at -n -v --verify": LOOKS,
      [changing]: CHANGES,
    },
  };
}

const DRY: Usage = { effect: "changes", when: { "--dry-run": LOOKS } };

const SUBCOMMANDS: Table = {
  "status rev-list merge-base describe shortlog name-rev show-ref show-branch for-each-ref ls-tree ls-remote check-ignore check-attr check-ref-format count-objects cherry range-diff diff-tree diff-index diff-files verify-commit verify-tag fsck var version help":
    LOOKS,
  "diff show": showsFiles(HISTORY),
  "log whatchanged": log,
  "cat-file": showsFiles(LOOKS),
  "blame annotate": showsFiles({ valued: "-L", operands: ["read"] }),
  grep,
  "rev-parse": revParse,
  "ls-files": listFiles,
  checkout,
  restore,
  rm: remove,
  clean,
  mv: (call, args) => void (new Options(args).has("-n --dry-run") || mv(call, args)),
  stash,
  config,
  "apply am": gitApply,
  "commit push prune": DRY,
  add: { effect: "changes", when: { "-n --dry-run": LOOKS } },
  "switch pull merge reset revert cherry-pick gc repack update-index update-ref read-tree write-tree commit-tree pack-refs maintenance replace rerere":
    CHANGES,
  rebase: { effect: "changes", runs: "-x --exec" },
  // It moves only remote-tracking refs, which some count as a change and some do not.
  fetch: { ...RUNS, when: { "--dry-run": LOOKS } },
  branch: {
    ...listsOrChanges(
      "-d -D -m -M -c -C -u -f --delete --move --copy --set-upstream-to --unset-upstream --edit-description",
    ),
    valued: "--sort --format",
  },
  tag: listsOrChanges("-d --delete -a -s -f"),
  "symbolic-ref": (call, args) =>
    call.raise(new Options(args).operands.length > 1 || args.includes("-d") ? "changes" : "none"),
  "hash-object": { operands: ["read"], when: { "-w": CHANGES } },
  reflog: { subcommands: { "expire delete drop": CHANGES } },
  "remote notes sparse-checkout lfs": {
    effect: "changes",
    bare: LOOKS,
    subcommands: { "show get-url list ls-files status env": LOOKS },
  },
  worktree: {
    effect: "changes",
    subcommands: {
      list: LOOKS,
      add: { effect: "changes", valued: "-b -B", operands: ["directory", "text"] },
      remove: { operands: ["tree"] },
    },
  },
  submodule: {
    effect: "changes",
    bare: LOOKS,
    subcommands: {
      "status summary": LOOKS,
      foreach: UNKNOWN,
      add: { effect: "changes", valued: "-b", operands: ["text", "write"] },
    },
  },
  bisect: { effect: "changes", subcommands: { "log view": LOOKS, run: { ...UNKNOWN, effect: "changes" } } },
  init: { effect: "changes", valued: "-b", operands: ["write"] },
  clone: { effect: "changes", valued: "-b --branch --depth -o -c --filter", operands: ["text", "write"] },
  archive: { writes: "-o --output" },
  "format-patch": { effect: "changes", writes: "-o --output-directory --output", when: { "--stdout": LOOKS } },
  bundle: { subcommands: { create: { operands: ["write", "text"] }, unbundle: CHANGES } },
  "checkout-index": { effect: "changes", writes: "--prefix", operands: ["write"] },
  "merge-file": { valued: "-L", operands: ["write", "read"], when: { "-p --stdout": { operands: ["read"] } } },
};

export const git: Handler = (call, args) => {
  const usage: Usage = {
    ...UNKNOWN,
    valued: "-c --git-dir --namespace",
    enters: "-C --work-tree",
    bare: LOOKS,
    subcommands: SUBCOMMANDS,
  };
  // These settings hold a command for git to run.
  for (const [index, arg] of args.entries()) {
    const source =
      args[index - 1] === "-c" && /^(?:alias\.[\w-]+=!|(?:core\.(?:pager|editor)|diff\.external)=)(.*)/s.exec(arg)?.[1];
    if (source) call.runShell(source);
  }
  apply(usage, call, args);
};

import { basename, dirname, join } from "node:path";
import { MAX_TREE_FILES } from "../analysis/file-access.ts";
import { isKnown } from "../analysis/unknowns.ts";
import { Pattern } from "../patterns/pattern.ts";
import type { Call } from "./call.ts";
import { Options } from "./options.ts";
import type { Handler } from "./usage.ts";

const TARGET = "-t --target-directory";
const VALUED = `${TARGET} -S --suffix`;
const REMOTE = /^[\w.@-]{2,}:/;

/** Each source of `cp`, `mv`, `ln` or `install`, with the path that it ends up at. */
function destinations(call: Call, options: Options): [source: string, destination: string][] {
  const sources = [...options.operands];
  const target = options.value(TARGET) ?? sources.pop();
  if (target === undefined) return [];
  if (sources.length === 0) {
    // One unknown word may be both source and target.
    if (!isKnown(target)) call.write(target);
    return [];
  }
  const isInside =
    options.has(TARGET) ||
    (!options.has("-T --no-target-directory") &&
      (sources.length > 1 || target.endsWith("/") || call.isDirectory(target)));
  return sources.map((source) => [
    source,
    isInside ? `${target}/${options.has("--parents") ? source : basename(source)}` : target,
  ]);
}

/** Writes `destination`, and under it what a directory `source` holds. */
export function copyTo(call: Call, source: string, destination: string, skips?: (path: string) => boolean): void {
  const { disk, trees, flow } = call.analysis;
  if (!call.isDirectory(source)) {
    const absolute = call.write(destination);
    const content = disk.madeFiles.get(call.resolve(source));
    if (absolute && content) disk.madeFiles.set(absolute, content);
    if (absolute) flow.copy(call.resolve(source), absolute);
    return;
  }
  const isNew = !call.exists(destination);
  call.makeDirectory(destination);
  const unfinished = disk.walk(call.resolve(source), MAX_TREE_FILES, (path, { kind }) => {
    if (skips?.(path)) return false;
    return kind === "directory" || void call.write(`${destination}/${path}`);
  });
  // A merge leaves the destination's other files alone, so it counts as whole only when the list is cut short.
  const root = isNew || unfinished.length > 0 ? call.write(destination) : undefined;
  if (root) trees.add(root);
}

function link(call: Call, target: string, path: string): void {
  const absolute = call.write(path);
  const resolved = call.resolve(target);
  if (absolute && isKnown(resolved) && !call.isDirectory(path)) call.analysis.disk.madeLinks.set(absolute, resolved);
}

export const cp: Handler = (call, args) => {
  const options = new Options(args, { valued: VALUED, abbreviates: true });
  call.raise("changes");
  for (const [source, destination] of destinations(call, options)) {
    call.read(source);
    if (options.has("-l --link -s --symbolic-link")) link(call, source, destination);
    else copyTo(call, source, destination);
  }
};

export const mv: Handler = (call, args) => {
  call.raise("changes");
  for (const [source, destination] of destinations(call, new Options(args, { valued: VALUED, abbreviates: true }))) {
    call.removeTree(source);
    copyTo(call, source, destination);
  }
};

export const ln: Handler = (call, args) => {
  const options = new Options(args, { valued: VALUED, abbreviates: true });
  call.raise("changes");
  if (options.operands.length === 1 && !options.has(TARGET)) options.operands.push(".");
  for (const [source, path] of destinations(call, options)) {
    const isFromLink = options.has("-s --symbolic") && !options.has("-r --relative") && !source.startsWith("/");
    link(call, isFromLink ? `${dirname(path)}/${source}` : source, path);
  }
};

export const install: Handler = (call, args) => {
  const options = new Options(args, { valued: `${VALUED} -m --mode -o --owner -g --group` });
  call.raise("changes");
  if (options.has("-d --directory")) for (const path of options.operands) call.makeDirectory(path);
  else {
    for (const [source, destination] of destinations(call, options)) {
      call.read(source);
      call.write(destination);
    }
  }
};

export const rm: Handler = (call, args) => {
  const options = new Options(args);
  const isRecursive = call.name !== "rm" || options.given.some(({ name }) => /^(-[rR]|--r.*)$/.test(name));
  call.raise("changes");
  for (const path of options.operands) call[isRecursive ? "removeTree" : "remove"](path);
};

export const rsync: Handler = (call, args) => {
  const valued =
    "-e --rsh --exclude --include --exclude-from --include-from --files-from -f --filter --chmod --log-file";
  const options = new Options(args, { valued: call.name === "scp" ? "-i -P -o -F -J -l -c" : valued });
  const sources = options.operands.slice(0, -1);
  const target = options.operands.at(-1) ?? "";
  if (sources.length === 0 || options.has("-n --dry-run --list-only")) return;
  call.raise("changes");
  for (const path of options.values("--log-file")) call.write(path);
  const excluded = options
    .values("--exclude")
    .map((text) => new Pattern(text.replace(/^\/|\/$/g, ""), call.analysis.budget));
  const skips = (path: string): boolean => excluded.some((rule) => rule.matches(path) || rule.matches(basename(path)));

  for (const source of sources) {
    const isLocal = !REMOTE.test(source);
    if (isLocal) call.read(source);
    if (isLocal && options.has("--remove-source-files")) call.removeTree(source);
    if (REMOTE.test(target)) continue;
    const isInside = sources.length > 1 || target.endsWith("/") || call.isDirectory(target) || call.isDirectory(source);
    const name = options.has("-R --relative") ? source : basename(source.replace(REMOTE, ""));
    const destination = isInside && !source.endsWith("/") ? join(target, name) : target;
    copyTo(call, source, destination, skips);
    if (!options.given.some((option) => option.name.startsWith("--del"))) continue;
    const unfinished = call.analysis.disk.walk(call.resolve(destination), MAX_TREE_FILES, (path) => {
      if (skips(path)) return false;
      return call.exists(`${source}/${path}`) || Boolean(call.removeTree(`${destination}/${path}`));
    });
    call.analysis.addUnlistedWrites({ paths: unfinished });
  }
};

/** `docker cp`, `aws s3 cp` and the like, which copy from one place to another as scp does. */
export const transfer: Handler = (call, args) => {
  const valued = "-c --container -n --namespace --profile --region --exclude --include";
  call.raise("changes");
  rsync(call, ["--", ...new Options(args, { valued }).operands.slice(0, 2)]);
};

export const dd: Handler = (call, args) => {
  for (const arg of args) {
    if (arg.startsWith("if=")) call.read(arg.slice(3));
    else if (arg.startsWith("of=")) call.write(arg.slice(3));
    else if (!isKnown(arg.charAt(0))) call.mention(arg);
  }
};

/** `chmod`, `chown` and the like, whose first operand is a mode or an owner. */
export const changeAttributes: Handler = (call, args) => {
  const options = new Options(args, { valued: "--reference" });
  // `chmod -x file` has its mode among the options.
  const hasNoMode = options.has("--reference") || args.some((arg) => /^-[rwxXstia]+$/.test(arg));
  call.raise("changes");
  for (const path of options.operands.slice(hasNoMode ? 0 : 1))
    call[options.has("-R --recursive") ? "writeTree" : "write"](path);
};

/** Both programs of this name: `rename s/a/b/ FILE...` and `rename FROM TO FILE...`. */
export const rename: Handler = (call, args) => {
  const options = new Options(args);
  const [first = "", second = ""] = options.operands;
  if (options.has("-n --no-act --nono")) return;
  const [, from, to] = /^[sy]\W/.test(first) ? first.split(first.charAt(1)) : [];
  call.raise("changes");
  for (const path of options.operands.slice(from === undefined ? 2 : 1)) {
    call.removeTree(path);
    call.write(path.replace((from ?? first).replace(/[\\^$]/g, ""), () => to ?? second));
  }
};

import { basename } from "node:path";
import { MAX_TREE_FILES } from "../analysis/file-access.ts";
import { isKnown, memoized } from "../analysis/unknowns.ts";
import { archiveMembers } from "../formats/archive.ts";
import { Pattern } from "../patterns/pattern.ts";
import type { Call } from "./call.ts";
import { Options } from "./options.ts";
import type { Handler } from "./usage.ts";

const MAX_ARCHIVE_BYTES = 8 * 1024 * 1024;

interface Extraction {
  archive: string | undefined;
  /** Patterns of the members to take; none means all. */
  wanted: string[];
  excluded: string[];
  /** Where a member goes, from the working directory. */
  place(member: string): string;
}

function membersOf(call: Call, archive: string | undefined): string[] | undefined {
  const { disk, reads } = call.analysis;
  const made = archive === undefined ? call.input() : disk.madeFiles.get(archive)?.();
  if (made && isKnown(made)) return made.split("\n").filter(Boolean);
  // An archive on the input comes from the file read last, as in `cat a.tar | tar x`.
  const bytes = disk.read(archive ?? [...reads].at(-1) ?? "", MAX_ARCHIVE_BYTES);
  return bytes && archiveMembers(bytes);
}

/** The files under `paths`, a line each, which stand for the content of an archive that the command makes. */
function listing(call: Call, paths: string[]): string {
  const names = paths.filter((path) => !call.isDirectory(path));
  for (const path of paths) {
    call.analysis.disk.walk(
      call.resolve(path),
      MAX_TREE_FILES,
      (name, { kind }) => kind === "directory" || names.push(`${path}/${name}`),
    );
  }
  return names.join("\n");
}

function extract(call: Call, { archive, wanted, excluded, place }: Extraction): void {
  const { budget, disk } = call.analysis;
  const members = membersOf(call, archive);
  call.raise("changes");
  if (!members) {
    const places = (wanted.length > 0 ? wanted : ["."]).flatMap((member) => call.write(place(member)) ?? []);
    // An archive that is too large to list, or in another format, may hold any file.
    if (archive && disk.stat(archive)) call.analysis.addUnlistedWrites({ paths: places });
    return;
  }
  const plain = (name: string): string => name.replace(/^\.?\/|\/$/g, "");
  const covering = (texts: string[]): Pattern[] => texts.map((text) => new Pattern(`${plain(text)}?(/*)`, budget));
  const [taken, left] = [covering(wanted), covering(excluded.flatMap((text) => [text, `*/${text}`]))];
  for (const member of members) {
    const matches = (pattern: Pattern): boolean => pattern.matches(plain(member));
    const isTaken = (taken.length === 0 || taken.some(matches)) && !left.some(matches);
    if (isTaken && !member.endsWith("/")) call.write(place(member.replace(/^\/+/, "")));
  }
}

const TAR_VALUED =
  "-f --file -C --directory -T --files-from -X --exclude-from --exclude --strip-components --transform -I -b";

export const tar: Handler = (call, args) => {
  const options = new Options(withDashes(args), { valued: TAR_VALUED });
  const archive = options.value("-f --file")?.replace(/^-$/, "") || undefined;
  const absolute = archive && call.resolve(archive);
  for (const directory of options.values("-C --directory")) call.enter(directory);
  if (options.has("--to-command --checkpoint-action -I --use-compress-program")) call.mention(args.join(" "));

  if (options.has("-c --create -r --append -u --update -A --delete")) {
    const content = memoized(() => listing(call, options.operands));
    if (!absolute) call.print(content);
    else if (call.write(absolute)) call.analysis.disk.madeFiles.set(absolute, content);
    for (const path of options.operands) call[options.has("--remove-files") ? "removeTree" : "read"](path);
    return;
  }
  if (absolute) call.read(absolute);
  if (!options.has("-x --extract --get") || options.has("-O --to-stdout")) return;
  const levels = Number(options.value("--strip-components") ?? 0);
  const place = (member: string): string => member.split("/").slice(levels).join("/") || ".";
  extract(call, { archive: absolute, wanted: options.operands, excluded: options.values("--exclude"), place });
};

/** `tar xzf FILE` as `tar -x -z -f FILE`. */
function withDashes(args: string[]): string[] {
  const [first = "", ...rest] = args;
  if (!/^[a-zA-Z]{1,20}$/.test(first)) return args;
  const options = [...first].flatMap((letter) => [
    `-${letter}`,
    ...("fCTXIb".includes(letter) ? rest.splice(0, 1) : []),
  ]);
  return [...options, ...rest];
}

export const unzip: Handler = (call, args) => {
  const cut = args.includes("-x") ? args.indexOf("-x") : args.length;
  const options = new Options(args, { valued: "-d -P" });
  const [name = "", ...wanted] = new Options(args.slice(0, cut), { valued: "-d -P" }).operands;
  const archive = call.exists(`${name}.zip`) && !call.exists(name) ? `${name}.zip` : name;
  call.read(archive);
  if (options.has("-l -t -p -c -v -Z -z")) return;
  const absolute = call.resolve(archive);
  call.enter(options.value("-d"));
  const place = (member: string): string => (options.has("-j") ? basename(member) : member);
  extract(call, { archive: absolute, wanted, excluded: options.operands.slice(1 + wanted.length), place });
};

export const zip: Handler = (call, args) => {
  const cut = args.findIndex((arg) => /^(-[xi]|--exclude|--include)$/.test(arg));
  const options = new Options(cut < 0 ? args : args.slice(0, cut), { valued: "-P -b -n -t -O --out" });
  const [archive = "-", ...paths] = options.operands;
  const name = options.value("-O --out") ?? archive;
  if (name !== "-") call.write(basename(name).includes(".") ? name : `${name}.zip`);
  for (const path of paths) call[options.has("-m --move") ? "removeTree" : "read"](path);
};

/** gzip and its kin, which put FILE + `suffix` in the place of FILE, or the reverse. */
export function compressor(suffix: string, keepsByDefault = false): Handler {
  return (call, args) => {
    const options = new Options(args, { valued: "-S --suffix -o -T --threads" });
    const isOnlyRead = options.has("-c --stdout --to-stdout -l --list -t --test");
    const unpacks = options.has("-d --decompress --uncompress") || call.name.includes("un");
    const keeps = keepsByDefault ? !options.has("--rm") : options.has("-k --keep");
    for (const path of options.operands) {
      call.read(path);
      if (isOnlyRead || path === "-") continue;
      if (call.isDirectory(path)) call.writeTree(path);
      else {
        call.write(options.value("-o") ?? (unpacks ? path.replace(/\.\w+$/, "") : path + suffix));
        if (!keeps) call.remove(path);
      }
    }
    if (options.operands.length === 0) for (const path of options.values("-o")) call.write(path);
  };
}

export const split: Handler = (call, args) => {
  const options = new Options(args, { valued: "-a -b -C -l -n -t -f --prefix --bytes --lines --number --filter" });
  const [file = "-", prefix = "x"] = options.operands;
  call.read(file);
  if (options.has("--filter")) call.mention(args.join(" "));
  call.write(call.name === "csplit" ? `${options.value("-f --prefix") ?? "xx"}00` : `${prefix}aa`);
};

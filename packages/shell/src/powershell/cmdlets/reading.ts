import { basename, dirname, extname, isAbsolute, relative } from "node:path";
import type { ContentSearch } from "@cuecard/core";
import { isWithin } from "@cuecard/files";
import { isKnown } from "../../analysis/unknowns.ts";
import { Options } from "../../programs/options.ts";
import { translatePatterns } from "../../programs/search-patterns.ts";
import { fileTest, searchFiles } from "../../programs/searching.ts";
import { readContent } from "../file-changes.ts";
import { toNumber } from "../operators.ts";
import { expandWildcards, findParent, isVirtual, joinPath, listItems, toPath, toRelative } from "../paths.ts";
import { isKind, toList, toText, toTexts, type Value } from "../values.ts";
import { type Cmdlet, type CmdletCall, type Cmdlets, SELECTING } from "./cmdlet.ts";

/** Past this many files from a pipeline, a look at them all is a search and not a read of each. */
const MAX_READS = 20;

function getChildItems(call: CmdletCall): Value[] {
  const { session } = call;
  const given = toNumber(call.values.get("Depth"));
  const isDeep = call.isOn("Recurse") || call.values.has("Depth");
  const depth = !isDeep ? 0 : Number.isNaN(given) ? Number.POSITIVE_INFINITY : given;
  const only = call.isSurelyOn("File") ? "file" : call.isSurelyOn("Directory") ? "directory" : undefined;
  const named = call.values.get("LiteralPath") ?? call.values.get("Path") ?? call.piped ?? ".";

  const listIn = (directory: string, name?: string): Value[] => {
    const listing = call.listing(depth);
    if (name) listing.required.push([name]);
    call.list(directory);
    const items = listItems(directory, { ...listing, only }, call, session);
    return call.isOn("Name") ? items.map((item) => toRelative(call.resolve(directory), item)) : items;
  };
  const items = toList(named).flatMap((value) => {
    const path = toPath(value, session);
    if (isVirtual(path)) return [session.createUnknown()];
    if (call.isDirectory(path) || !isKnown(basename(path))) return listIn(path);
    if (isKind(value, "item") || call.values.has("LiteralPath")) return [call.toItem(path)];
    // The last part of any other path is a wildcard for the names, at every depth of the listing.
    return expandWildcards(dirname(path), call).flatMap((directory) => listIn(directory, basename(path)));
  });
  // What the command has changed so far, or a test of attributes, makes the real list differ.
  const mayDiffer = call.analysis.effect !== "none" || call.values.has("Attributes") || call.values.has("Hidden");
  return mayDiffer ? items.map((item) => (isKind(item, "item") ? { ...item, isUncertain: true } : item)) : items;
}

function getContent(call: CmdletCall): Value[] {
  const paths = call.paths();
  if (call.namedPaths().some(isVirtual)) return [call.session.createUnknown()];
  return paths.flatMap((path) => {
    const lines = readContent(call, path, call.session);
    const isPart = call.values.has("TotalCount") || call.values.has("Tail");
    if (isPart) return [call.session.derive(lines)];
    return call.isOn("Raw") && lines.length > 1 ? [lines.join("\n")] : lines;
  });
}

/** Gives one unknown for all the matches. Its guess is the files that may match, which is what scripts use of it. */
function selectString(call: CmdletCall): Value[] {
  const { session, analysis } = call;
  const takesFiles = call.hasPath || call.objects().some((value) => isKind(value, "item"));
  if (!takesFiles) return [call.isOn("Quiet") ? session.createUnknown() : session.derive(call.objects())];

  const paths = call.paths();
  const patterns = toTexts(call.values.get("Pattern"));
  const flags = { CaseSensitive: "-s", SimpleMatch: "-F", NotMatch: "-v" };
  const given = Object.entries(flags).flatMap(([name, flag]) => (call.isOn(name) ? [flag] : []));
  const options = new Options(given.includes("-s") ? given : [...given, "-i"]);
  const findMatching = (): string => {
    const files = paths.filter((path) => !call.isDirectory(path));
    return searchFiles(call, ".", files, fileTest(call, patterns, options)).join("\n");
  };
  const matches = analysis.unknowns.add("…", findMatching);

  if (!call.piped && paths.length <= MAX_READS) for (const path of paths) call.read(path);
  if (call.isOn("Quiet")) return [matches];
  const absolute = paths.map((path) => call.resolve(path));
  const isSearch = call.piped !== undefined || paths.length > MAX_READS;
  const origins = isSearch
    ? describeSearch(absolute, patterns, options)
    : absolute.flatMap((path) => analysis.flow.traceFile(path));
  return [analysis.flow.mark(matches, origins)];
}

/** A search of the directory that holds all these files, for files with names like theirs. */
function describeSearch(paths: string[], patterns: string[], options: Options): ContentSearch[] {
  const known = paths.filter(isKnown);
  if (known[0] === undefined) return [];
  let directory = dirname(known[0]);
  for (const path of known) {
    while (!isWithin(directory, path) && dirname(directory) !== directory) directory = dirname(directory);
  }
  const include = [...new Set(known.map((path) => (extname(path) ? `*${extname(path)}` : basename(path))))];
  const pattern = translatePatterns(patterns, options, false);
  return [
    {
      directory,
      ...(pattern !== undefined && { pattern }),
      ignoresCase: options.has("-i"),
      include: include.length > MAX_READS ? [] : include,
      exclude: [],
      skipsHidden: false,
      skipsIgnored: false,
    },
  ];
}

function testPath(call: CmdletCall): Value[] {
  const { session } = call;
  const [path, another] = call.namedPaths();
  const isPlain = [...call.values.keys()].every((name) => name === "Path" || name === "LiteralPath");
  const isOnePath = path !== undefined && another === undefined && !isVirtual(path) && session.locations.length === 1;
  const isTold = isPlain && isOnePath && session.isUntouched(call.resolve(path));
  return [isTold ? call.exists(path) : session.createUnknown()];
}

function splitPath(call: CmdletCall): Value[] {
  const paths = toList(call.values.get("LiteralPath") ?? call.values.get("Path") ?? call.piped);
  return paths.map((value) => {
    const path = toPath(value, call.session);
    if (!isKnown(basename(path))) return call.session.derive(path);
    if (call.isOn("Leaf")) return basename(path);
    if (call.isOn("LeafBase")) return basename(path, extname(path));
    if (call.isOn("Extension")) return extname(path);
    if (call.isOn("IsAbsolute")) return isAbsolute(path);
    return call.isOn("Qualifier") || call.isOn("NoQualifier") ? call.session.derive(path) : findParent(path);
  });
}

function joinPaths(call: CmdletCall): Value[] {
  const { session } = call;
  const children = [call.values.get("ChildPath"), call.values.get("AdditionalChildPath")].flatMap(toTexts);
  return toList(call.values.get("Path") ?? call.piped).map((parent) =>
    joinPath([parent, ...children].map((part) => toPath(part, session))),
  );
}

function resolvePaths(call: CmdletCall): Value[] {
  return call.paths().map((path): Value => {
    const absolute = call.resolve(path);
    if (!isKnown(absolute)) return absolute;
    if (call.isOn("Relative")) return `./${relative(call.knownCwd, absolute)}`;
    return { kind: "item", path: absolute, isUncertain: !call.exists(path) || call.analysis.effect !== "none" };
  });
}

/** A cmdlet that reads files, and prints their content in another form or else only facts about them. */
function reader(showsContent: boolean, valued: string): Cmdlet {
  return {
    positional: "Path",
    valued: `${SELECTING} ${valued}`,
    run(call) {
      const lines = call.paths().flatMap((path) => readContent(call, path, call.session));
      return [showsContent ? call.session.derive(lines) : call.session.createUnknown()];
    },
  };
}

/** Cmdlets that look at files and paths. */
export const readingCmdlets = (): Cmdlets => ({
  "Get-ChildItem gci dir ls": {
    positional: "Path Filter",
    valued: "LiteralPath|PSPath|LP Include Exclude Depth Attributes",
    switches: "Recurse|s|r Force Name File|af Directory|ad Hidden|ah|h ReadOnly|ar System|as FollowSymlink",
    run: getChildItems,
  },
  "Get-Item gi Get-ItemProperty gp": {
    positional: "Path Name",
    valued: `${SELECTING} Stream`,
    switches: "Force",
    run: (call) => (call.namedPaths().some(isVirtual) ? [call.session.createUnknown()] : resolvePaths(call)),
  },
  "Get-Content gc cat type": {
    positional: "Path",
    valued: `${SELECTING} TotalCount|First|Head Tail|Last ReadCount Delimiter Encoding Stream`,
    switches: "Raw Force Wait AsByteStream",
    run: getContent,
  },
  "Select-String sls": {
    positional: "Pattern Path",
    valued: "LiteralPath|PSPath|LP InputObject Include Exclude Context Encoding Culture",
    switches: "SimpleMatch CaseSensitive Quiet List NotMatch AllMatches Raw NoEmphasis",
    run: selectString,
  },
  "Test-Path": {
    positional: "Path",
    valued: `${SELECTING} PathType|Type NewerThan OlderThan`,
    switches: "IsValid",
    run: testPath,
  },
  "Join-Path": {
    positional: "Path ChildPath AdditionalChildPath",
    switches: "Resolve",
    takesRest: true,
    run: joinPaths,
  },
  "Split-Path": {
    positional: "Path",
    valued: "LiteralPath|PSPath|LP",
    switches: "Leaf LeafBase Parent Extension Qualifier NoQualifier Resolve IsAbsolute",
    run: splitPath,
  },
  "Resolve-Path rvpa Convert-Path cvpa": {
    positional: "Path",
    valued: "LiteralPath|PSPath|LP RelativeBasePath",
    switches: "Relative Force",
    run: resolvePaths,
  },
  "Import-Csv ipcsv Import-Clixml Import-PowerShellDataFile": reader(true, "Header Delimiter Encoding"),
  "Format-Hex fhx": {
    ...reader(true, "InputObject Encoding Count Offset"),
    run: (call) => (call.hasPath ? getContent(call) : [call.session.derive(toText(call.objects()))]),
  },
  "Get-FileHash": reader(false, "Algorithm InputStream"),
});

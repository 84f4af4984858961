import { basename, dirname, extname } from "node:path";
import { isKnown } from "../../analysis/unknowns.ts";
import { unzip } from "../../programs/archiving.ts";
import { limitItems } from "../branches.ts";
import { copyItem, findDestination, moveItem, writeContent } from "../file-changes.ts";
import { isVirtual, listItems, toPath } from "../paths.ts";
import { isKind, toList, toText, type Value } from "../values.ts";
import { type Cmdlet, type CmdletCall, type Cmdlets, SELECTING } from "./cmdlet.ts";

/** Handles the paths that name a variable or a key of the registry. Returns whether there was any. */
function changeVirtual(call: CmdletCall, value: Value): boolean {
  const virtual = call.namedPaths().filter(isVirtual);
  for (const path of virtual) {
    if (/^(env|variable):/i.test(path)) call.session.setVariable(path.toLowerCase().replace(":/", ":"), value);
    else call.raise(/^(function|alias):/i.test(path) ? "unknown" : "changes");
  }
  return virtual.length > 0;
}

/** A cmdlet that changes files, or else only a variable, which is no change. */
function changer(run: (call: CmdletCall) => Value[] | undefined): Cmdlet["run"] {
  return (call) => {
    if (call.isSurelyOn("WhatIf")) return [];
    if (!changeVirtual(call, call.values.get("Value") ?? null)) call.raise("changes");
    return run(call);
  };
}

function setContent(call: CmdletCall): undefined {
  const content = call.values.get("Value") ?? (call.hasPath ? call.piped : undefined) ?? null;
  for (const path of call.paths()) writeContent(call, path, content, call.name === "Add-Content", call.session);
}

/** A cmdlet that writes its input to a file as text. */
function exporter(isExact: boolean, valued = ""): Cmdlet {
  return {
    effect: "changes",
    positional: "Path|FilePath Encoding",
    valued: `LiteralPath|PSPath|LP InputObject ${valued}`.trim(),
    switches:
      "Append Force NoClobber|NoOverwrite NoNewline NoTypeInformation|NTI IncludeTypeInformation UseCulture NoHeader",
    run(call) {
      const content = isExact ? call.objects() : call.session.derive(call.objects());
      for (const path of call.hasPath ? call.paths() : [])
        writeContent(call, path, content, call.isOn("Append"), call.session);
      return [];
    },
  };
}

function teeObject(call: CmdletCall): Value[] {
  const variable = call.text("Variable");
  if (variable) call.session.setVariable(variable.toLowerCase(), call.objects());
  for (const path of call.hasPath ? call.paths() : []) {
    writeContent(call, path, call.objects(), call.isOn("Append"), call.session);
  }
  return call.objects();
}

function removeItems(call: CmdletCall): undefined {
  const listing = call.listing(Number.POSITIVE_INFINITY);
  const selects = listing.required.flat().length + listing.excluded.length > 0;
  if (!call.isOn("Recurse")) {
    for (const path of call.paths()) call.remove(path);
    return;
  }
  // With a wildcard to select by, it goes through a directory and takes only what matches.
  const isSearched = (path: string): boolean => selects && call.isDirectory(path);
  const takesWhole = listing.excluded.length === 0;
  const chosen = new Set(call.paths());
  for (const path of call.namedPaths().filter((each) => !isVirtual(each))) {
    if (chosen.has(path) && (takesWhole || !isSearched(path))) call.removeTree(path);
    else if (isSearched(path) && (takesWhole || chosen.has(path) || listing.required.flat().length > 0)) {
      const found = listItems(path, { ...listing, only: takesWhole ? undefined : "file" }, call, call.session);
      for (const item of found) call.removeTree(toText(item));
    }
  }
}

/** Calls `transfer` for each source, with the value that a parameter has for it. */
function forEachSource(
  call: CmdletCall,
  parameter: string,
  transfer: (source: string, target: string) => void,
): Value[] {
  const sources = call.paths();
  const followed = isKind(call.values.get(parameter), "block") ? limitItems(sources, call.session) : sources;
  for (const source of followed.map(toText)) transfer(source, call.path(parameter, call.toItem(source)) ?? ".");
  return call.isOn("PassThru") ? [call.session.derive(call.path(parameter))] : [];
}

function copyItems(call: CmdletCall): Value[] {
  return forEachSource(call, "Destination", (source, target) => {
    const destination = findDestination(call, source, target);
    if (call.isDirectory(source) && !call.isOn("Recurse")) call.makeDirectory(destination);
    else copyItem(call, source, destination);
  });
}

function newItems(call: CmdletCall, type = call.text("ItemType") ?? "file"): Value[] {
  const parents = toList(call.values.get("Path") ?? (call.values.has("Name") ? "." : call.piped));
  const name = call.path("Name");
  const paths = parents.map((parent) => toPath(parent, call.session) + (name === undefined ? "" : `/${name}`));
  const content = call.values.get("Value") ?? (call.hasPath ? call.piped : undefined) ?? null;

  for (const path of paths.filter((each) => !isVirtual(each))) {
    if (/^d/i.test(type)) call.makeDirectory(path);
    else if (/^[shj]/i.test(type)) makeLink(call, path, toPath(content, call.session));
    else writeContent(call, path, content, false, call.session);
  }
  return paths.map((path) => call.toItem(path));
}

function makeLink(call: CmdletCall, path: string, target: string): void {
  const absolute = call.write(path);
  if (!absolute || !isKnown(target)) return;
  const { disk } = call.analysis;
  disk.madeLinks.set(absolute, disk.resolve(dirname(absolute), target));
}

function compressArchive(call: CmdletCall): undefined {
  for (const path of call.paths()) call.read(path);
  const archive = call.path("DestinationPath") ?? "";
  call.write(extname(archive) ? archive : `${archive}.zip`);
}

function expandArchive(call: CmdletCall): undefined {
  for (const archive of call.paths()) {
    const destination = call.path("DestinationPath") ?? basename(archive, extname(archive));
    unzip(call, ["-d", destination, "--", archive]);
  }
}

function changeAttributes(call: CmdletCall): undefined {
  for (const path of call.paths()) call.write(path);
}

function createTemporaryFile(call: CmdletCall): Value[] {
  const path = `${call.variable("TMPDIR") ?? "/tmp"}/tmp${call.analysis.writes.size}.tmp`;
  call.write(path);
  return [call.toItem(path)];
}

const TRANSFER = { valued: `${SELECTING} Credential`, switches: "Force PassThru" };

/** Cmdlets that make, change, move and remove files. */
export const changingCmdlets = (): Cmdlets => ({
  "Set-Content sc Add-Content ac Clear-Content clc": {
    positional: "Path Value",
    valued: `${SELECTING} Encoding Stream Credential`,
    switches: "Force NoNewline PassThru AsByteStream",
    run: changer(setContent),
  },
  "Out-File": exporter(true, "Width"),
  "Export-Csv epcsv Export-Clixml": exporter(false, "Delimiter Depth UseQuotes QuoteFields"),
  "Start-Transcript": exporter(false, "OutputDirectory"),
  "Tee-Object tee": {
    positional: "Path|FilePath",
    valued: "LiteralPath|PSPath|LP Variable InputObject Encoding",
    switches: "Append",
    run: teeObject,
  },
  "Remove-Item ri rm del erase rd rmdir": {
    positional: "Path",
    valued: `${SELECTING} Stream Credential`,
    switches: "Recurse Force",
    run: changer(removeItems),
  },
  "Copy-Item cpi cp copy": {
    ...TRANSFER,
    positional: "Path Destination",
    switches: "Recurse Force PassThru Container",
    run: changer(copyItems),
  },
  "Move-Item mi mv move": {
    ...TRANSFER,
    positional: "Path Destination",
    run: changer((call) =>
      forEachSource(call, "Destination", (source, target) =>
        moveItem(call, source, findDestination(call, source, target)),
      ),
    ),
  },
  "Rename-Item rni ren": {
    ...TRANSFER,
    positional: "Path NewName",
    run: changer((call) =>
      forEachSource(call, "NewName", (source, name) => {
        if (basename(name) !== basename(source)) moveItem(call, source, `${dirname(source)}/${basename(name)}`);
      }),
    ),
  },
  "New-Item ni": {
    positional: "Path",
    valued: "Name ItemType|Type Value|Target Credential",
    switches: "Force",
    run: changer(newItems),
  },
  "mkdir md": {
    positional: "Path",
    valued: "Name Value Credential",
    switches: "Force",
    run: changer((call) => newItems(call, "directory")),
  },
  "Set-Item si Clear-Item cli": {
    ...TRANSFER,
    positional: "Path Value",
    run: changer(changeAttributes),
  },
  "Set-ItemProperty sp New-ItemProperty Clear-ItemProperty clp Remove-ItemProperty rp": {
    ...TRANSFER,
    positional: "Path Name Value",
    valued: `${SELECTING} Type|PropertyType InputObject`,
    run: changer(changeAttributes),
  },
  "Set-Acl Unblock-File": { ...TRANSFER, positional: "Path AclObject", run: changer(changeAttributes) },
  "Compress-Archive": {
    effect: "changes",
    positional: "Path DestinationPath",
    valued: "LiteralPath|PSPath CompressionLevel",
    switches: "Update Force PassThru",
    run: compressArchive,
  },
  "Expand-Archive": {
    effect: "changes",
    positional: "Path DestinationPath",
    valued: "LiteralPath|PSPath",
    switches: "Force PassThru",
    run: expandArchive,
  },
  "New-TemporaryFile": { effect: "changes", run: createTemporaryFile },
});

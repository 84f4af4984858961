import { basename, dirname, extname } from "node:path";
import { isKnown } from "../../analysis/unknowns.ts";
import { toNumber } from "../operators.ts";
import type { Session } from "../session.ts";
import {
  fromList,
  type Item,
  isCertain,
  isKind,
  isUnknown,
  type Table,
  toList,
  toText,
  type Value,
} from "../values.ts";

/** Properties that tell where a value is from or how it is built, and show none of its text. */
const SHOWS_NO_CONTENT = /^(path|fullname|pspath|filename|name|linenumber|keys|success)$/;
const FILE_ATTRIBUTE = /^(isreadonly|attributes|unixfilemode|(lastwrite|lastaccess|creation)time(utc)?)$/;

export function readProperty(target: Value, spelled: string, session: Session): Value {
  const name = spelled.toLowerCase();
  session.analysis.budget.spend(20);
  if (isKind(target, "table")) return readEntry(target, name, session);
  if (isKind(target, "item")) return readItemProperty(target, name, session);
  if (isKind(target, "type")) return readStaticProperty(`${target.name}::${name}`, spelled, session);

  if (name === "count" || name === "length") {
    if (!isCertain(toList(target))) return session.createUnknown();
    return typeof target === "string" && name === "length" ? target.length : toList(target).length;
  }
  if (Array.isArray(target)) {
    const values = target.flatMap((each) =>
      Array.isArray(each) ? session.derive(each) : toList(readProperty(each, name, session)),
    );
    return fromList(isCertain(target) ? values : [...values, session.createUnknown()]);
  }
  if (target === null) return null;
  if (isUnknown(target) && SHOWS_NO_CONTENT.test(name)) return session.analysis.unknowns.add("…", () => toText(target));
  // A string may stand for an object that is a path, as the output of `Resolve-Path` does.
  return session.derive(target);
}

function readEntry(table: Table, name: string, session: Session): Value {
  const entries = [...table.entries.values()];
  const entry = table.entries.get(name);
  if (entry) return entry[1];
  if (name === "keys") return entries.map(([key]) => key);
  if (name === "values") return entries.map(([, value]) => value);
  return name === "count"
    ? session.createUnknown()
    : session.derive(isKnown(name) && name !== "psobject" ? null : table);
}

function readItemProperty({ path }: Item, name: string, session: Session): Value {
  const { disk, writes } = session.analysis;
  switch (name) {
    case "fullname":
    case "path":
    case "pspath":
    case "providerpath":
      return path;
    case "name":
    case "pschildname":
      return basename(path);
    case "basename":
      return disk.isDirectory(path) ? basename(path) : basename(path).replace(/\.[^.]*$/, "");
    case "extension":
      // To .NET, all of `.env` is an extension.
      return extname(`x${basename(path)}`);
    case "directoryname":
    case "psparentpath":
      return dirname(path);
    case "directory":
    case "parent":
      return session.toItem(dirname(path));
    case "psiscontainer":
      return disk.isDirectory(path);
    case "length":
      return (
        (disk.isDirectory(path) || writes.has(path) ? undefined : disk.stat(path)?.size) ?? session.createUnknown()
      );
    default:
      return session.createUnknown();
  }
}

function readStaticProperty(key: string, name: string, session: Session): Value {
  if (key === "environment::currentdirectory") return session.processDirectory;
  if (key === "path::directoryseparatorchar") return "/";
  if (key === "string::empty") return "";
  if (key === "environment::newline") return "\n";
  return /^(filemode|fileaccess|searchoption)::/.test(key) ? name : session.createUnknown();
}

export function writeProperty(target: Value, name: string, value: Value, session: Session): void {
  if (isKind(target, "table")) {
    // The assignment may lie in a branch that is not taken, so an earlier value stays possible.
    const earlier = target.entries.get(name.toLowerCase())?.[1];
    target.entries.set(name.toLowerCase(), [name, earlier === undefined ? value : session.derive([earlier, value])]);
  } else if (FILE_ATTRIBUTE.test(name.toLowerCase())) {
    session.callMethod(`set_${name}`, [target], (call) => {
      for (const each of toList(target)) call.write(toText(each));
      return null;
    });
  } else if (isKind(target, "type") && name.toLowerCase() === "currentdirectory") {
    session.moveProcess(toText(value));
  }
}

export function readIndex(target: Value, index: Value, session: Session): Value {
  if (isKind(target, "table")) return readEntry(target, toText(index).toLowerCase(), session);
  if (isKind(target, "item")) return target;
  const positions = toList(index).map(toNumber);
  if (!Array.isArray(target)) return session.derive(target);
  if (isCertain(target) && !positions.some(Number.isNaN)) return fromList(positions.map((at) => target.at(at) ?? null));
  const isOfItems = target.every((each) => isKind(each, "item"));
  return isOfItems ? session.doubt(target) : session.derive(target);
}

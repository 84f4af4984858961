import { isKnown } from "../../analysis/unknowns.ts";
import { callBlock, runBlockFor } from "../blocks.ts";
import { limitItems } from "../branches.ts";
import { filterValues, lacksText, toNumber } from "../operators.ts";
import type { Session } from "../session.ts";
import {
  createTable,
  fromList,
  isKind,
  isUnknown,
  type Table,
  toBoolean,
  toList,
  toText,
  toTexts,
  type Value,
} from "../values.ts";
import { callStatic, callUnknownMethod } from "./static-methods.ts";

/** The methods of a file or a directory, by the static ones that do the same with its path. */
const ITEM_METHODS: Record<string, string> = {
  delete: "directory::delete",
  moveto: "file::move",
  copyto: "file::copy",
  create: "file::create",
  createtext: "file::createtext",
  appendtext: "file::appendtext",
  open: "file::open",
  openwrite: "file::openwrite",
  openread: "file::openread",
  opentext: "file::opentext",
  setaccesscontrol: "file::setaccesscontrol",
};

/** Methods of strings, lists, dates, streams and the like, which change no file that is not already open. */
const HARMLESS =
  /^(get|to|is|has|try|read|write|append|add|insert|remove|clear|close|dispose|flush|trim|split|replace|sub|starts|ends|contains|index|lastindex|pad|format|equals|compare|match|select|normalize|compute|peek|seek|sort|reverse|push|pop|enqueue|dequeue|movenext|next|clone|refresh|load|createelement|setattribute|downloadstring|waitforexit)/;

/** Follows a call of a method, and returns its value. */
export function callMethod(target: Value, spelled: string, args: Value[], session: Session): Value {
  const name = spelled.toLowerCase();
  const [first] = args;
  session.analysis.budget.spend(100);
  if (isKind(target, "type")) return callStatic(target.name, spelled, args, session);
  if (isKind(first, "block") && name === "where") {
    return filterValues(toList(target), (item) => toBoolean(runBlockFor(first.block, item, session)), session);
  }
  if (isKind(first, "block") && name === "foreach") {
    return limitItems(toList(target), session).flatMap((item) => toList(runBlockFor(first.block, item, session)));
  }
  if (isKind(target, "block") && name.startsWith("invoke")) {
    return fromList(
      callBlock(
        target.block,
        args.map((value) => ({ value })),
        undefined,
        session,
      ),
    );
  }
  if (Array.isArray(target)) return callListMethod(target, name, args, session);

  const result = isKind(target, "table")
    ? callTableMethod(target, name, args)
    : callTextMethod(target, name, args, session);
  return result === undefined ? callObjectMethod(target, spelled, args, session) : result;
}

function callObjectMethod(target: Value, spelled: string, args: Value[], session: Session): Value {
  const name = spelled.toLowerCase();
  const call = (key: string, given: Value[]): Value => {
    const [type = "", method = ""] = key.split("::");
    return callStatic(type, method, given, session);
  };
  const isDirectory = isKind(target, "item") && session.analysis.disk.isDirectory(target.path);
  if (isDirectory && name === "create") return null;
  if (isDirectory && name === "createsubdirectory")
    return call("directory::createdirectory", [`${target.path}/${toText(args[0])}`]);
  if (isDirectory && /^(get|enumerate)(files|directories)$/.test(name)) {
    return toTexts(call(`directory::${name}`, [target, ...args])).map((path) => session.toItem(path));
  }
  if (Object.hasOwn(ITEM_METHODS, name)) return call(ITEM_METHODS[name] ?? "", [target, ...args]);
  // An XML document, an image and the like are saved to a path.
  if (name === "save" || name === "saveas") return call("file::create", args);
  if (name === "downloadfile") return call("file::create", args.slice(1));
  if (name === "load") return call("file::openread", args);
  return HARMLESS.test(name) ? session.derive([target, ...args]) : callUnknownMethod(spelled, args, session);
}

function callListMethod(list: Value[], name: string, args: Value[], session: Session): Value {
  if (/^(add|addrange|insert|push|enqueue)$/.test(name)) {
    // The call may lie in a branch that is not taken.
    list.push(...session.doubt(toList(args.at(-1))));
    return session.createUnknown();
  }
  if (name === "toarray" || name === "clone" || name === "getenumerator") return [...list];
  if (/^(contains|indexof|remove\w*|clear|sort|reverse)$/.test(name)) return session.createUnknown();
  const each = (item: Value): Value => session.analysis.budget.nested(() => callMethod(item, name, args, session));
  return fromList(limitItems(list, session).flatMap((item) => toList(each(item))));
}

function callTableMethod(table: Table, name: string, [key, value]: Value[]): Value | undefined {
  if (name === "add") {
    table.entries.set(toText(key).toLowerCase(), [toText(key), value ?? null]);
    return null;
  }
  if (name !== "getenumerator") return undefined;
  return [...table.entries.values()].map((entry) =>
    createTable([
      ["Key", entry[0]],
      ["Name", entry[0]],
      ["Value", entry[1]],
    ]),
  );
}

/** Undefined for a method or a text whose result is not worked out. */
function callTextMethod(target: Value, name: string, args: Value[], session: Session): Value | undefined {
  if (name === "tostring" && args.length === 0) return toText(target);
  if (typeof target !== "string") return undefined;
  const [first = "", second = ""] = args.map(toText);
  if (/^(contains|startswith|endswith)$/.test(name) && isUnknown(target)) {
    const plain = first.replace(/[^\w\s]/g, "\\$&");
    return lacksText(target, plain, ["-i"], session) ? false : session.createUnknown();
  }
  if (!isKnown(target + first + second)) return undefined;
  session.analysis.budget.spend(target.length * (second.length + 1));

  if (name === "replace" && args.length === 2 && first) return target.split(first).join(second);
  if (name === "substring" && !args.map(toNumber).some(Number.isNaN)) {
    return target.slice(Number(first), args.length > 1 ? Number(first) + Number(second) : undefined);
  }
  if (args.length === 0) {
    if (name === "trim") return target.trim();
    if (name.startsWith("tolower")) return target.toLowerCase();
    if (name.startsWith("toupper")) return target.toUpperCase();
  } else if (args.length === 1) {
    if (name === "split" && first.length === 1) return target.split(first);
    if (name === "contains") return target.includes(first);
    if (name === "startswith") return target.startsWith(first);
    if (name === "endswith") return target.endsWith(first);
  }
  return undefined;
}

import { basename, extname, isAbsolute } from "node:path";
import { isKnown } from "../../analysis/unknowns.ts";
import { unzip } from "../../programs/archiving.ts";
import type { Call } from "../../programs/call.ts";
import { isListed } from "../../programs/options.ts";
import { copyItem, moveItem, readContent, writeContent } from "../file-changes.ts";
import { formatText } from "../operators.ts";
import { findParent, joinPath, type Listing, listItems, toPath } from "../paths.ts";
import type { Session } from "../session.ts";
import { parseScript } from "../syntax/parser.ts";
import { createTable, fromList, isUnknown, toBoolean, toText, toTexts, type Value } from "../values.ts";

/** Types that touch no file, by the last part of their names. */
const HARMLESS_TYPES =
  "string char int int32 int64 long double decimal byte bool math convert bitconverter datetime datetimeoffset timespan timezoneinfo guid version uri regex array enum enumerable random stopwatch cultureinfo encoding utf8encoding unicodeencoding asciiencoding stringbuilder stringreader stringwriter memorystream console environment path runtimeinformation sha1 sha256 sha512 md5 webutility httputility webclient httpclient tcpclient dns xmldocument jsonserializer jsondocument parser windowsidentity windowsprincipal exception object";

/** Follows a call such as `[IO.File]::Delete($path)`, and returns its value. `type` is in lower case. */
export function callStatic(type: string, spelled: string, args: Value[], session: Session): Value {
  const method = spelled.toLowerCase();
  if (method === "new") return construct(type, args, session);
  const label = `[${type}]::${spelled}`;
  const paths = args.map((value) => toPath(value, session));
  if (type === "path") return callPathMethod(method, paths, session);

  if (isListed(type, "file directory zipfile")) {
    return session.callMethod(label, args, (call) => {
      const result = callFileMethod(call, `${type}::${method}`, args, paths, session);
      if (result === undefined) for (const path of paths) call.mention(path);
      return result ?? session.createUnknown();
    });
  }
  const [first, ...rest] = args;
  switch (`${type}::${method}`) {
    case "scriptblock::create":
      return { kind: "block", block: parseScript(toText(first), session.analysis) };
    case "string::join":
      return toTexts(rest).join(toText(first));
    case "string::format":
      return formatText(toText(first), rest, session);
    case "regex::escape":
      return toText(first).replace(/[\\.*+?^$|(){}[\]]/g, "\\$&");
    case "environment::setenvironmentvariable":
      session.setVariable(`env:${toText(first).toLowerCase()}`, rest[0] ?? null);
      // For the user or the machine, it is stored.
      return session.callMethod(
        label,
        args,
        (call) => void call.raise(/^process$/i.test(toText(rest[1] ?? "process")) ? "none" : "changes"),
      );
  }
  if (type === "console" && method.startsWith("write")) session.show(args);
  return isListed(type, HARMLESS_TYPES) ? session.derive(args) : callUnknownMethod(label, args, session);
}

/** A method that is not known may write any path that it is given. */
export function callUnknownMethod(label: string, args: Value[], session: Session): Value {
  return session.callMethod(label, args, (call) => {
    call.raise("unknown");
    for (const text of toTexts(args)) call.mention(toPath(text, session));
    return session.derive(args);
  });
}

/** Follows the making of an object. `type` is in lower case. */
export function construct(type: string, args: Value[], session: Session): Value {
  if (/^(list|arraylist|hashset|queue|stack)$/.test(type)) return typeof args[0] === "number" ? [] : args.flat();
  if (/^(hashtable|dictionary|ordereddictionary|psobject|pscustomobject)$/.test(type)) return createTable([]);
  if (type === "fileinfo" || type === "directoryinfo") {
    return session.callMethod(type, args, (call) => session.toItem(call.resolve(toPath(args[0], session))));
  }
  const opener = { streamwriter: "CreateText", streamreader: "OpenText", filestream: "Open" }[type];
  if (typeof opener === "string") return callStatic("file", opener, args, session);
  return isListed(type, HARMLESS_TYPES) ? session.derive(args) : callUnknownMethod(`[${type}]::new`, args, session);
}

function callPathMethod(method: string, paths: string[], session: Session): Value {
  const [path = "", other = ""] = paths;
  if (method === "join") return joinPath(paths);
  if (method === "combine")
    return joinPath(
      paths.slice(
        Math.max(
          0,
          paths.findLastIndex((each) => isAbsolute(each)),
        ),
      ),
    );
  if (method === "getfullpath")
    return session.callMethod(method, paths, (call) => call.resolve(other ? joinPath([other, path]) : path));
  if (method === "gettemppath") return `${session.start.scope.variables.get("TMPDIR")?.[0]}/`;
  if (!isKnown(basename(path))) return session.derive(path);
  const extension = extname(`x${basename(path)}`);
  const stem = path.slice(0, path.length - extension.length);
  if (method === "getfilename") return basename(path);
  if (method === "getfilenamewithoutextension") return basename(stem);
  if (method === "getextension") return extension;
  if (method === "getdirectoryname") return findParent(path);
  return method === "changeextension" ? `${stem}.${other.replace(/^\./, "")}` : session.derive(paths);
}

/** Undefined for a method that is not known. */
function callFileMethod(call: Call, key: string, args: Value[], paths: string[], session: Session): Value | undefined {
  const [path = "", other = ""] = paths;
  const method = key.slice(key.indexOf("::") + 2);
  const isOpenedToRead = /^read$/i.test(toText(args[key.startsWith("zip") ? 1 : 2]));

  if (/^(read|opentext|openread)/.test(method) || (method === "open" && isOpenedToRead)) {
    const lines = readContent(call, path, session);
    return method.startsWith("readalltext") ? lines.join("\n") : fromList(lines);
  }
  if (/^(get|enumerate)(files|directories|filesystementries)$/.test(method))
    return listDirectory(call, method, args, path, session);
  if (method === "getcurrentdirectory") return call.cwd;
  if (/^(exists|get)/.test(method)) return session.createUnknown();

  if (/^(write|append)all/.test(method))
    writeContent(call, path, args[1] ?? null, method.startsWith("append"), session);
  else if (method === "setcurrentdirectory") session.moveProcess(path);
  else if (/^(create|createtext|appendtext|open|openwrite|createsymboliclink|set\w+)$/.test(method)) {
    writeContent(call, path, session.createUnknown(), false, session);
  } else if (method === "delete") call[toBoolean(args[1]) === false ? "remove" : "removeTree"](path);
  else if (method === "copy") copyItem(call, path, other);
  else if (method === "move" || method === "replace") moveItem(call, path, other);
  else if (method === "createdirectory") call.makeDirectory(path);
  else if (method === "createfromdirectory") call.write(other);
  else if (method === "extracttodirectory") unzip(call, ["-d", other, "--", path]);
  else return undefined;
  return session.createUnknown();
}

function listDirectory(call: Call, method: string, args: Value[], directory: string, session: Session): Value {
  const isDeep = args.length > 2 && (isUnknown(args[2]) || !/^top/i.test(toText(args[2])));
  const only = method.endsWith("files") ? "file" : method.endsWith("directories") ? "directory" : undefined;
  const listing: Listing = {
    depth: isDeep ? Number.POSITIVE_INFINITY : 0,
    required: [toTexts(args[1])],
    excluded: [],
    only,
  };
  call.list(directory);
  return session.doubt(listItems(directory, listing, call, session));
}

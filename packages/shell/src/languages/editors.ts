import { isKnown } from "../analysis/unknowns.ts";
import { Options } from "../programs/options.ts";
import type { Handler } from "../programs/usage.ts";

const SAVES =
  /(?:^|[|:])[ \t%\d,$]{0,20}(?:wq?a?|write|W|xa?|xit|up|update|saveas|sav)!?(?:[ \t]+(?:>>)?([^|\n]+))?(?=\||$)/gm;

/** ed, ex and vim. Without a script that only prints, they are taken to save what they open. */
export const lineEditor: Handler = (call, args) => {
  const options = new Options(args, { valued: "-c --cmd -p -u -i -S -T" });
  const paths = options.operands.filter((word) => word !== "-" && !word.startsWith("+"));
  const commands = [
    ...options.values("-c --cmd"),
    ...options.operands.filter((word) => word.startsWith("+")).map((word) => word.slice(1)),
  ];
  const script = [...commands, call.isPiped ? call.input() : ""].join("\n");
  const saves = [...script.matchAll(SAVES)].map((match) => match[1]?.trim());
  const isScripted =
    script.trim() !== "" && isKnown(script) && !options.has("-S") && !/ZZ|\bnorm|\bexe|do /.test(script);

  for (const path of paths) call.read(path);
  if (!isScripted || saves.includes(undefined)) for (const path of paths) call.write(path);
  for (const path of saves) if (path) call.write(path);
  if (paths.length === 0 || !isScripted || /^[^\n]{0,20}!|^:?e /m.test(script.replace(/[qwx]a?!/g, "")))
    call.mention(script);
};

const ONLY_QUERIES =
  /^\s*(select|explain|pragma \w+(\(|\s*$)|\.(tables|schema|dump|indexes|databases|mode|headers?|width|quit)|$)/i;

export const sqlite: Handler = (call, args) => {
  const options = new Options(args, { valued: "-cmd -init -separator -nullvalue", singleDash: true });
  const [database = ":memory:", ...statements] = options.operands;
  const script = [...options.values("-cmd"), ...statements, statements.length > 0 ? "" : call.input()].join(";");
  const onlyQueries = script
    .replace(/^\..*/gm, ";$&;")
    .split(";")
    .every((statement) => ONLY_QUERIES.test(statement));
  if (database !== ":memory:") call[onlyQueries || options.has("-readonly --readonly") ? "read" : "write"](database);
  if (/\.(output|once|save|backup|shell|system|clone)|attach|into ['"]|writefile/i.test(script)) call.mention(script);
};

import { isDeepStrictEqual } from "node:util";
import { parse } from "jsonc-parser";
import type { Patch } from "../installer.ts";
import { asFields, type Fields } from "../shared/fields.ts";
import { mcpServer } from "./find-cuecard.ts";
import { jsonPatch } from "./json-patch.ts";
import { append, remove } from "./json-text.ts";

const PATH = ["mcpServers", "cuecard"];

/** A server that someone has set up by hand under cuecard's name is theirs. */
export const isOwnServer = ({ args }: Fields): boolean => String(args).includes("--mcp");

export const isSameServer = ({ command, args }: Fields, wanted: object): boolean =>
  isDeepStrictEqual({ command, args }, wanted);

/** The MCP server, in the settings format that Claude Code and Gemini CLI share. */
export function mcpPatch(file: string): Patch {
  const serverIn = (text: string): unknown => asFields(asFields(parse(text)).mcpServers).cuecard;
  const isOurs = (text: string): boolean => isOwnServer(asFields(serverIn(text)));
  const add: Patch["add"] = (text, options) => {
    const [found, wanted] = [serverIn(text), mcpServer(options)];
    if (found !== undefined && (!isOurs(text) || isSameServer(asFields(found), wanted))) return text;
    // The user's own keys, such as `env` and `trust`, stay.
    return append(remove(text, file, PATH), file, ["mcpServers"], { ...asFields(found), ...wanted }, "cuecard");
  };
  const patch = jsonPatch(file, add, (text) => (isOurs(text) ? remove(text, file, PATH) : text));
  // Without --mcp the file is none of cuecard's business, even if it is broken.
  return { ...patch, add: (text, options) => (options.mcp || isOurs(text) ? patch.add(text, options) : text) };
}

import { isDeepStrictEqual } from "node:util";
import { messageOf, oneLine } from "@cuecard/core";
import { parse } from "smol-toml";
import type { Patch } from "../installer.ts";
import { mcpServer } from "../settings/find-cuecard.ts";
import { invalidSettings } from "../settings/json-text.ts";
import { isOwnServer, isSameServer } from "../settings/mcp-settings.ts";
import { asFields, type Fields } from "../shared/fields.ts";

const COMMAND = /(\[mcp_servers\.cuecard\][\s\S]*?^[ \t]*command *= *)(?:"(?:[^"\\]|\\.)*"|'[^']*')/m;
const ARGS = /(\[mcp_servers\.cuecard\][\s\S]*?^[ \t]*args *= *)\[\s*["']-[ce]["'],\s*["'].*--mcp.*["'],?\s*\]/m;

/** The MCP server, in Codex's TOML. */
export const mcpPatch = (file: string): Patch => ({
  file,
  add(text, options) {
    if (!options.mcp && !text.includes("--mcp")) return text;
    const [found, wanted] = [serverIn(file, text), mcpServer(options)];
    const command = JSON.stringify(wanted.command);
    const args = JSON.stringify(wanted.args);
    if (found) {
      if (!isOwnServer(found) || isSameServer(found, wanted)) return text;
      const withCommand = text.replace(COMMAND, (_, start: string) => start + command);
      const withArgs = withCommand.replace(ARGS, (_, start: string) => start + args);
      return checked(file, text, withArgs, { ...found, ...wanted });
    }
    if (!options.mcp) return text;
    const newline = text.includes("\r\n") ? "\r\n" : "\n";
    const table = ["[mcp_servers.cuecard]", `command = ${command}`, `args = ${args}`, ""].join(newline);
    return checked(file, text, text === "" ? table : text + newline + table, wanted);
  },
  remove(text) {
    if (!text.includes("--mcp") || !isOwnServer(serverIn(file, text) ?? {})) return text;
    return checked(file, text, withoutServer(text), undefined);
  },
});

/** Users add keys to the server's table, and tables under it. Left behind, those would fall to the table above. */
function withoutServer(text: string): string {
  return text.split(/^(?=[ \t]*\[)/m).reduce((kept, table) => {
    if (!/^\s*\[mcp_servers\.cuecard[\].]/.test(table)) return kept + table;
    // What follows its last key leads to the next table.
    const lines = table.split(/(?<=\n)/);
    const rest = lines.slice(lines.findLastIndex((line) => /^\s*[^\s#]/.test(line)) + 1).join("");
    const isLast = text.endsWith(table) && rest === "";
    return kept.replace(isLast ? /\r?\n$/ : /(?<=\n)\r?\n$/, "") + rest;
  }, "");
}

function parseConfig(file: string, text: string): Fields {
  try {
    // Through JSON, so that its tables compare equal to plain objects.
    return JSON.parse(JSON.stringify(parse(text)));
  } catch (error) {
    throw invalidSettings(file, `${file}: ${oneLine(messageOf(error).split("\n")[0] ?? "")}.`);
  }
}

const serverIn = (file: string, text: string): Fields | undefined =>
  asFields(parseConfig(file, text).mcp_servers).cuecard as Fields | undefined;

/** Gives `after` if it has `server` and all else as before. TOML has more spellings than the patterns here know. */
function checked(file: string, before: string, after: string, server: object | undefined): string {
  const withServer = (text: string, cuecard: object | undefined): Fields => {
    const config = parseConfig(file, text);
    return { ...config, mcp_servers: { ...asFields(config.mcp_servers), cuecard } };
  };
  if (isDeepStrictEqual(withServer(after, serverIn(file, after)), withServer(before, server))) return after;
  throw invalidSettings(file, `${file}: mcp_servers.cuecard is written in a way that cuecard cannot edit.`);
}

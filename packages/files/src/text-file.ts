import { closeSync, openSync, readFileSync, readSync, statSync } from "node:fs";
import { DiagnosticError } from "@cuecard/core";
import { errorCode, isMissing } from "./errors.ts";

const DEFAULT_LIMIT_BYTES = 1024 * 1024;

/** The encoding of a text file: by its byte order mark, or else by where its zero bytes fall. */
export function encodingOf(bytes: Uint8Array): "utf8" | "utf16le" | "utf16be" {
  const [first, second] = bytes;
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return "utf16le";
  if ((first === 0xfe && second === 0xff) || (first === 0 && second)) return "utf16be";
  return "utf8";
}

/** Text as people save it (UTF-8, UTF-16, Windows-1252; any line ends), with no BOM and LF line ends. */
export function decodeText(bytes: Buffer): string {
  const text = decode(bytes);
  const bare = text.startsWith("\ufeff") ? text.replace(/^\ufeff+/, "") : text;
  return bare.includes("\r") ? bare.replace(/\r\n?/g, "\n") : bare;
}

function decode(bytes: Buffer): string {
  const encoding = encodingOf(bytes);
  if (encoding === "utf16le") return bytes.toString("utf16le");
  if (encoding === "utf16be") return new TextDecoder("utf-16be").decode(bytes);
  const text = bytes.toString("utf8");
  // Bytes that are not UTF-8 and hold no real UTF-8 sequence come from an older Windows editor.
  const isLegacy = text.includes("\ufffd") && !/[\u0080-\ufffc]/.test(text) && !bytes.includes("\ufffd");
  return isLegacy ? decodeWindows1252(bytes) : text;
}

// Node 20's TextDecoder reads this range as Latin-1 control characters.
const WINDOWS_1252 = "€\u0081‚ƒ„…†‡ˆ‰Š‹Œ\u008dŽ\u008f\u0090‘’“”•–—˜™š›œ\u009džŸ";

function decodeWindows1252(bytes: Buffer): string {
  return bytes.toString("latin1").replace(/[\u0080-\u009f]/g, (char) => WINDOWS_1252.charAt(char.charCodeAt(0) - 0x80));
}

/**
 * A file's text through `decodeText`, or undefined if there is no such file.
 * Throws a `DiagnosticError`: `file_too_large` past `limitBytes` (1 MB by default), else `file_unreadable`.
 */
export function readTextFile(path: string, limitBytes: number = DEFAULT_LIMIT_BYTES): string | undefined {
  let descriptor: number | undefined;
  try {
    // Building the error for a missing file costs far more than looking.
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) return undefined;
    if (!stats.isFile()) throw unreadable(path, "it is not a regular file");
    if (stats.size > limitBytes) {
      const message = `${path} is ${stats.size} bytes, over the limit of ${limitBytes}.`;
      throw new DiagnosticError({ code: "file_too_large", message, target: path, fix: "Shorten or split the file." });
    }
    descriptor = openSync(path, "r");
    // The file may have been replaced by a longer one since it was measured.
    const bytes = Buffer.allocUnsafe(stats.size + 1);
    const length = readSync(descriptor, bytes, 0, bytes.length, 0);
    return decodeText(length > stats.size ? readFileSync(descriptor) : bytes.subarray(0, length));
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error instanceof DiagnosticError ? error : unreadable(path, errorCode(error) ?? String(error));
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

function unreadable(path: string, cause: string): DiagnosticError {
  const message = `${path} cannot be read: ${cause}.`;
  return new DiagnosticError({ code: "file_unreadable", message, target: path, fix: "Make it a readable text file." });
}

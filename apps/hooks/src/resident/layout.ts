import { closeSync, constants, lstatSync, openSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";

// A resident and its clients meet in the run directory, which only its owner can enter:
//
//   PID.HOST.CLONE           the pointer of one host process, which names its resident's folder
//   PID.HOST.CLONE.RANDOM/   that folder
//     pid                    the resident's process id
//     requests               a named pipe, to which a client writes its slot and its process id
//     N.request              made by the client that holds slot N: its process id, directory and environment
//     N.input                the client's copy of the event
//     N.receipt              written before a commit, in case the resident dies before it replies
//     N.answer               what the client is to print
//     N.reply                a named pipe, on which the client is told `answer`, `silence` or `decline`

export const RUN_DIRECTORY_NAME: string = `cuecard-${process.getuid?.() ?? "user"}`;

/** Events beyond this many at once go to one-shot processes. */
export const SLOTS: string[] = Array.from({ length: 16 }, (_, index) => String(index));

/** A client gives up on a resident after this long. It is less than the age at which a lock counts as abandoned. */
export const ANSWER_LIMIT_SECONDS = 5;

/** The resident is handed its pipes already open: `requests` as this descriptor, then each slot's reply. */
export const FIRST_PIPE_DESCRIPTOR = 3;

/** The process that a pointer, a folder or a copy of an event belongs to. */
export const parseOwnerPid = (path: string): number => Number.parseInt(basename(path), 10);

/** The folder that a pointer names. */
export function readPointer(path: string): string | undefined {
  try {
    return join(dirname(path), basename(readFileSync(path, "utf8").trim()));
  } catch {
    return undefined;
  }
}

/** The pointer that would name this folder. */
export const pointerPathFor = (folder: string): string => folder.slice(0, folder.lastIndexOf("."));

/** Whether a resident, running or stopped, holds the folder's pipe open. A process id alone may have been used again. */
export function isListening(folder: string): boolean {
  try {
    closeSync(openSync(join(folder, "requests"), constants.O_WRONLY | constants.O_NONBLOCK));
    return true;
  } catch {
    return false;
  }
}

/** A file with one byte for each resident of this host and clone that has been started since one last served. */
export const unusedStartsPath = (pointer: string): string =>
  join(dirname(pointer), basename(pointer).replace(/^\d+/, "unused"));

/** Whether only this user can enter the directory. */
export function isPrivate(directory: string): boolean {
  const stats = lstatSync(directory, { throwIfNoEntry: false });
  return stats?.isDirectory() === true && stats.uid === process.getuid?.() && (stats.mode & 0o077) === 0;
}

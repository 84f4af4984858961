import { spawnSync } from "node:child_process";
import { posix } from "node:path";
import { isRecord } from "@cuecard/core";
import type { Step } from "./step.ts";
import { parseTranscript } from "./transcript.ts";

const BRANCH = "entire/checkpoints/v1";

export interface Conversation {
  id: string;
  /** The absolute directory that the author worked in. Paths in the steps start with it. */
  cwd: string;
  /** The author's branch when the conversation began. */
  branch: string;
  steps: Step[];
}

interface Transcript {
  object: string;
  bytes: number;
}

/**
 * Yields the Claude Code conversations that a repository keeps on its `entire/checkpoints/v1` branch, in the order of
 * their ids. A transcript is read only when its turn comes. Their commands are to be replayed as events, never run.
 */
export function* readConversations(repository: string): Generator<Conversation> {
  const transcripts = [...findLongestTranscripts(repository)].sort(([one], [other]) => one.localeCompare(other));
  for (const [id, { object }] of transcripts) {
    const conversation = parseTranscript(git(repository, ["cat-file", "blob", object]).toString());
    if (conversation.steps.length > 0) yield { id, ...conversation };
  }
}

/** Each checkpoint holds its conversation so far, so the longest transcript of an id holds all of it. */
function findLongestTranscripts(repository: string): Map<string, Transcript> {
  const files = listFiles(repository);
  const longest = new Map<string, Transcript>();
  const candidates = [...files].flatMap(([path, transcript]) => {
    const metadata = files.get(posix.join(posix.dirname(path), "metadata.json"));
    return posix.basename(path) === "full.jsonl" && metadata ? [{ transcript, metadata }] : [];
  });
  const objects = candidates.map(({ metadata }) => metadata.object);
  const texts = readObjects(repository, objects);
  for (const [index, { transcript }] of candidates.entries()) {
    const metadata: unknown = JSON.parse(texts[index] ?? "{}");
    const id = isRecord(metadata) ? metadata.session_id : undefined;
    if (typeof id !== "string") continue;
    if (transcript.bytes > (longest.get(id)?.bytes ?? 0)) longest.set(id, transcript);
  }
  return longest;
}

/** The branch's files by path. A file that a partial copy lacks has no size, and is left out. */
function listFiles(repository: string): Map<string, Transcript> {
  const refs = git(repository, ["for-each-ref", "--format=%(refname)"]).toString().split("\n");
  const ref = refs.find((name) => name.endsWith(`/${BRANCH}`));
  if (!ref) throw new Error(`${repository} has no branch ${BRANCH}. Give a full clone of github.com/entireio/cli.`);
  const listing = git(repository, ["ls-tree", "-r", "-l", ref]).toString();
  const files = new Map<string, Transcript>();
  for (const [, object = "", bytes, path = ""] of listing.matchAll(/^\d+ blob (\w+) +(\d+)\t(.+)$/gm)) {
    files.set(path, { object, bytes: Number(bytes) });
  }
  return files;
}

function readObjects(repository: string, objects: string[]): string[] {
  const output = git(repository, ["cat-file", "--batch=%(objectsize)"], objects.join("\n"));
  let offset = 0;
  return objects.map(() => {
    const start = output.indexOf("\n", offset) + 1;
    const end = start + Number(output.toString("utf8", offset, start));
    offset = end + 1;
    return output.toString("utf8", start, end);
  });
}

function git(repository: string, args: string[], input = ""): Buffer {
  const result = spawnSync("git", ["-C", repository, ...args], { input, maxBuffer: 2 ** 30 });
  if (result.status !== 0) throw new Error(`git ${args[0]} failed in ${repository}: ${result.error ?? result.stderr}`);
  return result.stdout;
}

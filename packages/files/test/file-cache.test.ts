import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as wait } from "node:timers/promises";
import { createFileCache } from "@cuecard/files";
import { afterAll, expect, test } from "vitest";

const scratch = fs.mkdtempSync(join(tmpdir(), "cuecard-file-cache-"));
afterAll(() => fs.rmSync(scratch, { recursive: true }));

/** Files that have only just changed are not trusted to the cache. */
const settle = () => wait(30);

/** A tree with enough files to be watched, and a cache of the text of each file under docs/notes. */
async function createNotes(cache = createFileCache()) {
  const root = fs.mkdtempSync(join(scratch, "root-"));
  const at = (path) => join(root, path);
  const write = (path, text) => {
    fs.mkdirSync(dirname(at(path)), { recursive: true });
    fs.writeFileSync(at(path), text);
  };
  for (let count = 0; count < 40; count++) write(`docs/notes/all/${count}`, "old");
  write("outside/v1/target", "old");
  write("outside/v2/target", "new");
  fs.symlinkSync("v1", at("outside/current"));
  fs.symlinkSync("../../outside/current/target", at("docs/notes/link"));

  const reads = [];
  const build = (track, previous) => {
    const texts = {};
    const visit = (path) => {
      const isUnchanged = track(path);
      const stats = fs.statSync(at(path), { throwIfNoEntry: false });
      if (stats?.isDirectory()) for (const name of fs.readdirSync(at(path))) visit(`${path}/${name}`);
      if (!stats?.isFile()) return;
      if (!isUnchanged) reads.push(path);
      texts[path] = isUnchanged ? previous[path] : fs.readFileSync(at(path), "utf8");
    };
    visit("docs/notes");
    visit("later/notes");
    return texts;
  };
  const request = { root, version: "1", file: at("cache/notes.json"), build };
  await settle();
  return { at, write, reads, request, get: () => cache.get(request) };
}

const FIRST = "docs/notes/all/0";
const changes = [
  ["an edit in place", FIRST, "new", ({ write }) => write(FIRST, "new")],
  ["a new file", "docs/notes/all/x/y", "new", ({ write }) => write("docs/notes/all/x/y", "new")],
  ["a path that was missing", "later/notes", "new", ({ write }) => write("later/notes", "new")],
  ["a deletion", FIRST, undefined, ({ at }) => fs.rmSync(at(FIRST))],
  ["a save by renaming", FIRST, "new", ({ at }) => fs.renameSync(at("outside/v2/target"), at(FIRST))],
  ["a move of a directory above", FIRST, undefined, ({ at }) => fs.renameSync(at("docs"), at("moved"))],
  ["an edit of a link's target", "docs/notes/link", "new", ({ write }) => write("outside/v1/target", "new")],
  [
    "a link on the way that points elsewhere",
    "docs/notes/link",
    "new",
    ({ at }) => {
      fs.rmSync(at("outside/current"));
      fs.symlinkSync("v2", at("outside/current"));
    },
  ],
  [
    "an edit through a new hard link",
    FIRST,
    "new",
    ({ at, write }) => {
      fs.linkSync(at(FIRST), at("outside/hard"));
      write("outside/hard", "new");
    },
  ],
  [
    "an edit after more events than the kernel queues",
    FIRST,
    "new",
    ({ at, write }) => {
      // Each change in the other tree is reported twice: for the file and for its directory.
      for (let count = 0; count < 9000; count++) fs.utimesSync(at(`../busy/docs/notes/all/${count % 2}`), 1, 1);
      write(FIRST, "new");
    },
  ],
];

test.each(changes)("%s counts at once, in a long-lived process and in a new one", async (_, path, text, change) => {
  const [notes, busy] = [await createNotes(), await createNotes()];
  for (let count = 0; count < 3; count++) await Promise.all([notes.get(), busy.get()]);
  fs.rmSync(notes.at("../busy"), { force: true });
  fs.symlinkSync(busy.request.root, notes.at("../busy"));
  fs.copyFileSync(notes.request.file, notes.at("cache/copy.json"));
  expect((await notes.get())[path]).not.toBe(text);

  change(notes);
  const answers = await Promise.all([notes.get(), notes.get()]);
  answers.push(await createFileCache().get({ ...notes.request, file: notes.at("cache/copy.json") }));
  expect(answers.map((texts) => texts[path])).toEqual([text, text, text]);
});

test("each of many quick edits of the same size is seen", async () => {
  const { get, write } = await createNotes();
  for (let count = 100; count < 150; count++) {
    write(FIRST, String(count));
    expect((await get())[FIRST]).toBe(String(count));
  }
});

test("only the files that changed are read again, by this process or the next", async () => {
  const { get, write, reads, request } = await createNotes();
  const first = await get();
  reads.length = 0;
  expect(await get()).toBe(first);
  expect(await createFileCache().get(request)).toEqual(first);
  write(FIRST, "new");
  await get();
  expect(reads).toEqual([FIRST]);
});

test("a value that its user calls unusable is made again from the last one", async () => {
  const cache = createFileCache();
  const request = { root: scratch, version: "1", isUsable: (count) => count > 1, build: (_, count = 0) => count + 1 };
  expect([await cache.get(request), await cache.get(request), await cache.get(request)]).toEqual([1, 2, 2]);
});

test("another version, a damaged file or a failed build never gives a stale value", async () => {
  const cache = createFileCache();
  const { get, write, request } = await createNotes(cache);
  await get();
  expect(await cache.get({ ...request, version: "2", build: () => "other" })).toBe("other");
  write("cache/notes.json", "{");
  expect((await get())[FIRST]).toBe("old");
  await get();
  write(FIRST, "new");
  await expect(cache.get({ ...request, build: () => Promise.reject(new Error("Failed.")) })).rejects.toThrow("Failed.");
  expect((await get())[FIRST]).toBe("new");
});

test.runIf(process.platform === "linux")("a root that is dropped gives its watches back", async () => {
  const countWatches = () =>
    fs
      .readdirSync("/proc/self/fdinfo")
      .filter((name) => fs.existsSync(`/proc/self/fdinfo/${name}`))
      .flatMap((name) => fs.readFileSync(`/proc/self/fdinfo/${name}`, "utf8").match(/^inotify /gm) ?? []).length;
  const cache = createFileCache(1);
  const [one, other] = [await createNotes(cache), await createNotes(cache)];
  const before = countWatches();
  await one.get();
  expect(countWatches()).toBe(before);
  await one.get();
  expect(countWatches()).toBe(before + 41);
  await other.get();
  expect(countWatches()).toBe(before);
});

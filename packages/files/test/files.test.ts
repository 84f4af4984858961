import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { decodeText, readCache, readTextFile, withLock, writeCache, writeFileAtomic } from "@cuecard/files";
import { afterAll, describe, expect, onTestFinished, test, vi } from "vitest";

const directory = mkdtempSync(join(tmpdir(), "cuecard-files-"));
afterAll(() => rmSync(directory, { recursive: true }));

const TEXT = "café “x”\nb\n";

test.each([
  ["UTF-8", Buffer.from(TEXT)],
  ["a BOM and CRLF", Buffer.from(`\ufeff${TEXT.replaceAll("\n", "\r\n")}`)],
  ["CR", Buffer.from(TEXT.replaceAll("\n", "\r"))],
  ["UTF-16", Buffer.from(`\ufeff${TEXT}`, "utf16le")],
  ["UTF-16 with no BOM", Buffer.from(TEXT, "utf16le")],
  ["UTF-16 big-endian", Buffer.from(`\ufeff${TEXT}`, "utf16le").swap16()],
  ["Windows-1252", Buffer.from("café \x93x\x94\nb\n", "latin1")],
])("text saved as %s reads the same", (_, bytes) => {
  expect(decodeText(bytes)).toBe(TEXT);
});

test("a missing file is undefined; a large one, a directory and a pipe are refused", () => {
  const codeOf = (path: string) => {
    try {
      return readTextFile(path, 3);
    } catch (error) {
      return error.diagnostic.code;
    }
  };
  writeFileSync(join(directory, "large"), "1234");
  execFileSync("mkfifo", [join(directory, "pipe")]);
  const names = ["none", "large/under", "large", ".", "pipe"];
  expect(names.map((name) => codeOf(join(directory, name)))).toEqual([
    undefined,
    undefined,
    "file_too_large",
    "file_unreadable",
    "file_unreadable",
  ]);
});

test("an atomic write makes its folder and leaves nothing else; a cache answers only for its version", () => {
  const path = join(directory, "new/deep/file");
  writeFileAtomic(path, "{");
  expect(readCache(path, 1)).toBeUndefined();
  writeCache(path, 1, ["a"]);
  expect([readCache(path, 1), readCache(path, 2)]).toEqual([["a"], undefined]);
  expect(readdirSync(join(directory, "new/deep"))).toEqual(["file"]);
});

test("a lock lets one through at a time, and is let go when the work throws", async () => {
  const lock = join(directory, "turns");
  let [inside, most] = [0, 0];
  const work = async () => {
    most = Math.max(most, ++inside);
    await new Promise((resolve) => setTimeout(resolve, 2));
    inside--;
    throw new Error("done");
  };
  const results = await Promise.allSettled(
    Array.from({ length: 20 }, () => withLock(lock, work, { waitsInQueue: true })),
  );
  expect(most).toBe(1);
  expect(new Set(results.map((result) => result.reason.message))).toEqual(new Set(["done"]));
});

test("the lock of a dead process, or an old one, is taken over; a live one is waited for", async () => {
  const lock = join(directory, "left");
  const own = await withLock(lock, () => readFileSync(lock, "utf8"));
  const patient = { waitMs: 300, staleMs: 60_000 };
  writeFileSync(lock, own.replace(/^\d+/, String(spawnSync("true").pid)));
  expect(await withLock(lock, () => "dead", { ...patient, waitMs: 8000 })).toBe("dead");
  writeFileSync(lock, own);
  await expect(withLock(lock, () => "live", patient)).rejects.toMatchObject({ diagnostic: { code: "state_busy" } });
  utimesSync(lock, 0, 0);
  expect(await withLock(lock, () => "old")).toBe("old");
});

describe("a waiter in a queue", () => {
  /** Another process holds the lock, and passes it on to the next one `handovers` times, once a second. */
  async function waitThrough(handovers: number, options: object) {
    const lock = join(directory, `queue-${handovers}-${Object.keys(options).length}`);
    const own = await withLock(lock, () => readFileSync(lock, "utf8"));
    vi.useFakeTimers();
    onTestFinished(() => void vi.useRealTimers());
    const hold = (turn: number) => {
      writeFileSync(lock, `${own}${turn}`);
      utimesSync(lock, new Date(), new Date());
    };
    hold(0);
    const outcome = withLock(lock, () => "acquired", { staleMs: 600_000, ...options }).catch(
      (error) => error.diagnostic.code,
    );
    for (let second = 1; second <= 20; second++) {
      await vi.advanceTimersByTimeAsync(1000);
      if (second <= handovers) hold(second);
    }
    rmSync(lock);
    await vi.advanceTimersByTimeAsync(1000);
    return outcome;
  }

  test.each([
    ["outlasts its wait while the lock changes hands", 20, { waitsInQueue: true }, "acquired"],
    ["gives up once the lock stays with one owner", 5, { waitsInQueue: true }, "state_busy"],
    ["keeps to its wait by default", 20, {}, "state_busy"],
  ])("%s", async (_, handovers, options, expected) => {
    expect(await waitThrough(handovers, options)).toBe(expected);
  });
});

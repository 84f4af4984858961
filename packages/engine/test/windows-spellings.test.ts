import { expect, test } from "vitest";
import { resolveSpellings } from "../src/action/spellings.ts";

// No public entry point can be given a Windows root on another system.
const place = { root: "C:\\repo", cwd: "C:\\repo", env: {} };

test.each([
  "/c/repo/vault/a.txt",
  "/cygdrive/c/repo/vault/a.txt",
  "vault.\\a.txt",
  "vault\\a.txt. ",
  "x\\..\\vault\\a.txt",
])("under Windows' rules, a file tool's path `%s` is vault/a.txt", (path) => {
  expect(resolveSpellings(path, place, true)).toEqual(["vault/a.txt"]);
});

import { expect, test } from "vitest";
import { mapped, run, SHOP } from "./shop.ts";

const FILES = {
  ...SHOP,
  "src/net/upload.ts":
    "export function sendChunk(data: string): void {\n  // Retries after a timeout, with a growing delay.\n  post(data);\n}\n",
  "src/net/upload.test.ts": 'test("sendChunk retries after a timeout", () => sendChunk("timeout"));\n',
  "src/tax/rates.py": "def vat_rate(country):\n    # 计算增值税\n    return 20\n",
  "docs/uploads.md": "Uploads retry after a timeout.\n",
  ".env": "TIMEOUT=hunter2\n",
};
const shared = mapped(FILES);
const find = async (project, query, more = {}) => (await run(project, "context", { query, ...more })).data.files;

test.each([
  ["retrying on timeouts", "src/net/upload.ts"],
  ["addItem is off by one", "src/cart/cart.ts"],
  ["the VAT rate is wrong", "src/tax/rates.py"],
  ["fix(ui): wrong colour", "src/ui/view.ts"],
  ["src/net/upload.test.ts", "src/net/upload.test.ts"],
  ["typo in uploads.md", "docs/uploads.md"],
  ["增值税", "src/tax/rates.py"],
])("%j finds %s first", async (query, path) => {
  expect((await find(await shared, query))[0].path).toBe(path);
});

test("a hit has its matching symbols and lines, and hits come best first, up to the limit", async () => {
  const files = await find(await shared, "timeout delay", { limit: 2 });
  expect(files).toHaveLength(2);
  expect(files[0].score).toBeGreaterThan(files[1].score);
  expect(files[0]).toMatchObject({
    symbols: [{ name: "sendChunk", signature: "function sendChunk(data: string): void", line: 1 }],
    lines: [{ line: 2, text: "// Retries after a timeout, with a growing delay." }],
  });
});

test("a model is given absolute paths", async () => {
  const project = await shared;
  const { text } = await project.run(["map", "context"], { query: "drawPage" }, { caller: "tool" });
  expect(text.split("\n")[0]).toBe(`${project.root}/src/ui/view.ts`);
});

test.each(["hunter2", "zzyzx", "(*+[\\"])("%j finds nothing", async (query) => {
  expect(await find(await shared, query)).toEqual([]);
});

test("a word that only a commit used finds the file it changed, also after a rename", async () => {
  const project = await mapped(FILES);
  expect(await find(project, "flicker")).toEqual([]);
  project.write({ "src/ui/view.ts": "export function drawPage(): void {}\n" });
  project.git("commit", "--quiet", "--all", "--message=Stop the flicker");
  project.git("mv", "src/ui/view.ts", "src/ui/page.ts");
  project.git("commit", "--quiet", "--message=Rename");
  expect(await find(project, "flicker")).toMatchObject([{ path: "src/ui/page.ts" }]);
  project.git("reset", "--quiet", "--hard", "HEAD~2");
  expect(await find(project, "flicker")).toEqual([]);
});

test("an edit is found at once, without git and in any mode", async () => {
  const project = await mapped(FILES, { mode: "off" }, { git: false });
  expect(await find(project, "marmalade")).toEqual([]);
  project.write({ "src/ui/view.ts": "export const marmalade = 1;" });
  expect(await find(project, "marmalade")).toMatchObject([{ path: "src/ui/view.ts" }]);
});

import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { BILLING, findings, LOGIN, make, shop, spec } from "./shop.ts";

test("spec of answers for files however they are spelled", async () => {
  const project = await shop();
  symlinkSync("pay", join(project.root, "money"));
  const files = ["./pay/a.ts", join(project.root, "auth/new.ts"), "money/new.ts", "README.md", "../x.ts"];
  const { data, status } = await project.run(["spec", "of"], { files });
  expect(data.files).toEqual([
    { path: "pay/a.ts", specs: [{ id: "billing", path: BILLING }] },
    { path: "auth/new.ts", specs: [{ id: "login", path: LOGIN }] },
    { path: "money/new.ts", specs: [{ id: "billing", path: BILLING }] },
    { path: "README.md", specs: [] },
    { path: "../x.ts", specs: [] },
  ]);
  expect(status).toMatchObject([{ code: "spec_path_outside" }]);
});

describe("spec check", () => {
  const onBranch = async (changes, files = {}) => {
    const project = await shop({}, files);
    project.git("checkout", "--quiet", "-b", "work");
    project.write(changes);
    project.git("commit", "--all", "--allow-empty", "--message=Work");
    return project;
  };
  const check = (project, input) => project.run(["spec", "check"], input);

  test("committed, deleted and new governed files warn, and fail with --strict", async () => {
    const project = await onBranch({ "pay/a.ts": "1", "pay/b.ts": null, "auth/新.ts": "1", "README.md": "1" });
    const { status, exitCode } = await check(project);
    expect(findings(status)).toEqual(["spec_drift pay/a.ts", "spec_drift pay/b.ts", "spec_drift auth/新.ts"]);
    expect([exitCode, (await check(project, { strict: true })).exitCode]).toEqual([0, 1]);
    expect(findings((await check(project, { base: "HEAD" })).status)).toEqual(["spec_drift auth/新.ts"]);
  });

  test("a change that comes with its spec passes, whatever the base has gained since", async () => {
    const project = await onBranch({ "pay/a.ts": "1", [BILLING]: spec("pay") });
    project.git("checkout", "--quiet", "main");
    project.write({ "auth/c.ts": "1" });
    project.git("commit", "--all", "--message=Later");
    project.git("checkout", "--quiet", "work");
    expect(await check(project, { strict: true })).toMatchObject({ status: [], exitCode: 0 });
  });

  test("dead claims, hubs and broken links are named, and samples in code are not", async () => {
    const body = "[[login]] [[biling]] `[[sample]]`\n```sh\n[[fenced]]\n```\n[[last]]";
    const project = await onBranch(
      {},
      {
        "pay/b.ts": "function total() {}",
        ".spec/x/spec.md": spec(["pay/a.ts", "gone.ts", "pay/*.go", "pay/b.ts#total", "pay/b.ts#sum"], "", body),
        ".spec/y/spec.md": spec("pay"),
        ".spec/z/spec.md": spec("pay"),
      },
    );
    expect((await check(project)).status.map(({ message }) => message)).toEqual([
      ".spec/x/spec.md claims gone.ts, and no file matches it.",
      ".spec/x/spec.md claims pay/*.go, and no file matches it.",
      ".spec/x/spec.md claims pay/b.ts#sum, and pay/b.ts does not hold that name.",
      "pay/a.ts is claimed whole by 4 specs, over the limit of 3: x, y, z, billing.",
      ".spec/x/spec.md links to [[biling]], and no spec has that id.",
      ".spec/x/spec.md links to [[last]], and no spec has that id.",
    ]);
  });

  test.each(["nope", "--output=x"])("the base %s fails with its cause", async (base) => {
    expect(await check(await shop(), { base })).toMatchObject({ exitCode: 1, status: [{ code: "spec_base_unknown" }] });
  });
});

describe("spec find", () => {
  const files = {
    ".spec/refunds/spec.md": "---\ntitle: Refunds\n---\nA customer may ask for money back within thirty days.",
    ".spec/lockout/spec.md": "After five wrong passwords, lockAccount() is called for the customer.",
    ".spec/库存/spec.md": "商品售罄时，系统会通知采购人员补货。",
    ".spec/broken/spec.md": "bin\0ary",
    ".kiro/specs/labels/requirements.md": "Parcels.",
    ".kiro/specs/labels/design.md": "The barcode is printed last.",
  };
  const find = async (input) => (await make(files)).run(["spec", "find"], input);

  test.each([
    ["How long does a customer have to be refunded?", "refunds"],
    ["When are accounts locked?", "lockout"],
    ["售罄以后谁来补货？", "库存"],
    ["密码输错了会怎样？", "lockout"],
    ["Who gets a notification about a product?", "库存"],
    ["where is the barcode?", "labels"],
  ])("%s finds %s first", async (question, id) => {
    expect((await find({ question })).data.specs[0].id).toBe(id);
  });

  test("it gives ids and paths alone, up to the limit, and nothing for unknown words", async () => {
    const { data, text } = await find({ question: "customer refund", limit: 1 });
    expect(data).toEqual({ specs: [{ id: "refunds", path: ".spec/refunds/spec.md" }] });
    expect(text).toMatch(/^refunds \(\/.*\/spec\.md\)$/);
    expect((await find({ question: "zebra" })).data.specs).toEqual([]);
  });

  test.each([[" ?"], ["word ".repeat(500)]])("an unusable question is refused (%#)", async (question) => {
    expect(await find({ question })).toMatchObject({ exitCode: 1, status: [{ code: "spec_question_invalid" }] });
  });
});

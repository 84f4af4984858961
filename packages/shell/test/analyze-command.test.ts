import { relative } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { analyzeCommand } from "../src/index.ts";
import { scratchTree } from "./tree.ts";

const DIFF = "--- a/db/a.sql\n+++ b/db/a.sql\n@@ -1 +1 @@\n-a\n+b\n";
const cwd = scratchTree({
  ".git/HEAD": "",
  ".env": "TOKEN=hunter2\n",
  "db/a.sql": "a\n",
  "db/old/b.sql": "b\n",
  "src/app.ts": "total\n",
  "node_modules/lib/index.js": "",
  "fix.diff": DIFF,
  "crlf.diff": DIFF.replaceAll("\n", "\r\n"),
  "accents.diff": '--- "a/caf\\303\\251.md"\n+++ /dev/null\n',
});

const big = scratchTree(Object.fromEntries(Array.from({ length: 300 }, (_, n) => [`dist/${n}.js`, ""])));

function analyze(command) {
  const action = analyzeCommand(command, { cwd });
  const paths = (key) => (action[key] ?? []).map((path) => relative(cwd, path) || ".").sort();
  const keys = ["reads", "writes", "searches", "deletes", "trees", "mentions"];
  return { ...action, ...Object.fromEntries(keys.map((key) => [key, paths(key)])) };
}

describe("looking", () => {
  test.each([
    ["cat db/a.sql", ["db/a.sql"], []],
    ["head -n 5 db/a.sql", ["db/a.sql"], []],
    ["cd db && sed -n 1,9p a.sql", ["db/a.sql"], []],
    ["nl -ba db/a.sql | sed -n 1,9p", ["db/a.sql"], []],
    ["wc -l < db/a.sql", ["db/a.sql"], []],
    ["awk -F , -v n=1 '{print $n}' db/*.sql", ["db/a.sql"], []],
    ["jq --arg name value .a src/app.ts", ["src/app.ts"], []],
    ["python3 -c \"print(open('db/a.sql').read())\"", ["db/a.sql"], []],
    ["grep -e db total.txt", ["total.txt"], []],
    ["rg word src", [], ["src"]],
    ["rg -g '*.ts' db", [], ["."]],
    ["echo x | rg db", [], []],
    ["ls db src/app.ts", [], ["db"]],
    ["find db -name '*.sql'", [], ["db"]],
    ["echo cat db/a.sql > /dev/null 2>&1", [], []],
    ["", [], []],
  ])("%s", (command, reads, searches) => {
    expect(analyze(command)).toMatchObject({ reads, searches, writes: [], mentions: [], effect: "none" });
  });
});

describe("changing", () => {
  const DB = ["db", "db/a.sql", "db/old/b.sql"];
  test.each([
    ["rm -r db", { writes: DB, deletes: DB, trees: ["db"] }],
    ["rm -rf node_modules", { writes: ["node_modules"], trees: ["node_modules"] }],
    ["mv db/a.sql src", { writes: ["db/a.sql", "src/a.sql"], deletes: ["db/a.sql"], trees: [] }],
    ["cp -r db/old new", { writes: ["new", "new/b.sql"], trees: ["new"], deletes: [] }],
    ["cp -r db/old/. src", { writes: ["src/b.sql"], trees: [] }],
    ["mkdir out && cp src/app.ts out", { writes: ["out", "out/app.ts"] }],
    ["test -d x && cd db; touch n", { writes: ["db/n", "n"] }],
    ["sudo -u root tee -a db/a.sql", { writes: ["db/a.sql"] }],
    ["sed -i '' s/a/b/ db/a.sql", { writes: ["db/a.sql"] }],
    ["rsync -a --delete --exclude old src/ db/", { writes: ["db/a.sql", "db/app.ts"], deletes: ["db/a.sql"] }],
    ["rsync -a src host:db", { writes: [] }],
    ["wget -P db https://example.invalid/c.sql?x=1", { writes: ["db/c.sql"] }],
    ["fd -e sql . db/old -x rm", { deletes: ["db/old/b.sql"] }],
    ["gawk -i inplace 1 db/a.sql", { writes: ["db/a.sql"] }],
    ["ruby -e \"File.write 'db/a.sql', 'x'\"", { writes: ["db/a.sql"] }],
    ["ruby -e \"FileUtils.mv('db/a.sql', 'z')\"", { writes: ["db/a.sql", "z"] }],
    ["php -r \"file_put_contents('db/' . 'a.sql', 'x');\"", { writes: ["db/a.sql"] }],
    ["deno eval \"Deno.writeTextFileSync('db/a.sql', '')\"", { writes: ["db/a.sql"] }],
    ["npx prettier --write src/app.ts", { writes: ["src/app.ts"] }],
    ["prettier --write .", { writes: ["."], trees: [] }],
    ["git restore .", { writes: [] }],
    ["git clean -fdx", { writes: [] }],
    ["git -C db clean -fd", { deletes: DB }],
    ["pip install -t db lib", { writes: ["db"] }],
    ["sed -i s/a/b/ $(git ls-files '*.none')", { writes: [] }],
    ["git apply fix.diff", { writes: ["db/a.sql"] }],
    ["git apply crlf.diff", { writes: ["db/a.sql"] }],
    ["git apply accents.diff", { deletes: ["café.md"] }],
    [
      "cd db && apply_patch <<'END'\n*** Begin Patch\n*** Add File: n.sql\n+x\n*** Delete File: a.sql\n*** End Patch\nEND",
      { writes: ["db/a.sql", "db/n.sql"], deletes: ["db/a.sql"] },
    ],
    ["apply_patch '*** Begin Patch\n*** Update File: db/a.sql\n*** End Patch'", { writes: ["db/a.sql"] }],
    ['rm "$ROOT/db/a.sql"', { writes: [], mentions: ["$ROOT/db/a.sql", "db/a.sql"] }],
  ])("%s", (command, expected) => {
    expect(analyze(command)).toMatchObject({ ...expected, effect: "changes" });
  });

  test("a big directory is listed only in part", () => {
    const { writes, trees } = analyzeCommand("rm -rf dist", { cwd: big });
    expect(trees).toEqual([`${big}/dist`]);
    expect(writes).toHaveLength(201);
  });
});

describe("a script's own functions and variables", () => {
  const python = (...lines) => `python3 - <<'END'\n${lines.join("\n")}\nEND`;
  const node = (...lines) => `node - <<'END'\n${lines.join("\n")}\nEND`;
  const EDIT = ["def edit(path: str, new='b'):", "    # Why", "", "    open(path, 'w').write(new)"];

  test.each([
    python(...EDIT, "edit('db/a.sql', 'see .env')"),
    python(...EDIT, "edit(new='.env', path='db/a.sql')"),
    python("def main():", "  inside('a.sql')", "def inside(name): edit('db/' + name)", ...EDIT, "main()"),
    python("path = 'db/a.sql'", "def look(path): print(path)", "look('.env')", "open(path, 'w')"),
    python("class Log:", "  def open(self):", "    open('db/a.sql', 'w')"),
    python("def again(n):", "  open('db/a.sql', 'w')", "  again(n)", "again(1)"),
    python("p = 'db'", "p += '/a.sql'", "open(p, 'w')"),
    node("function edit(file, text) { fs.writeFileSync(file, text); }", "edit('db/a.sql', '.env');"),
    node("const edit = (file, text) =>", "  fs.writeFileSync(file, text)", "edit('db/a.sql', '.env');"),
  ])("are followed to the file: %s", (command) => {
    expect(analyze(command)).toMatchObject({ writes: ["db/a.sql"], mentions: [] });
  });

  test.each([
    python(...EDIT, "for name in ['db/a.sql']: edit(name)"),
    python(...EDIT, "edit('x')", "list(map(edit, ['db/a.sql']))"),
    python("def wipe(path='db/a.sql'): open(path, 'w')", "wipe()"),
    python("def wipe(*paths):", "  for p in paths: open(p, 'w')", "wipe('x', 'db/a.sql')"),
    python("p = 'x'", "print(p)", "for n, p in enumerate(['db/a.sql']): open(p, 'w')"),
    python("for p in [Path('db/a.sql')]: p.open('w')"),
    node("const f = 'x'; console.log(f);", "['db/a.sql'].forEach((f) => fs.writeFileSync(f, ''));"),
    `perl -e 'sub wipe { open my $f, ">", shift } wipe("db/a.sql")'`,
  ])("leave a mention where they cannot be: %s", (command) => {
    expect(analyze(command)).toMatchObject({ effect: "changes", mentions: expect.arrayContaining(["db/a.sql"]) });
  });
});

describe("programs", () => {
  test.each([
    ["sudo env A=1 timeout 5 ls -l", [["ls", "-l"]]],
    ["npx -y cuecard@latest plan off", [["cuecard", "plan", "off"]]],
    ["npm exec cuecard -- allow x", [["cuecard", "allow", "x"]]],
    ["pnpm exec cuecard uninstall", [["cuecard", "uninstall"]]],
    ["yarn cuecard uninstall", [["cuecard", "uninstall"]]],
    ["bunx @scope/tool@2 a", [["@scope/tool", "a"]]],
    ["c=cuecard; bash -c \"$c 'allow' $HOST_DIR/x\"", [["cuecard", "allow", "$HOST_DIR/x"]]],
  ])("%s", (command, argvs) => {
    expect(analyze(command).programs.map(({ argv }) => argv)).toEqual(argvs);
  });

  test("a redirection is not the effect of its program", () => {
    expect(analyze("ls > out")).toMatchObject({ effect: "changes", programs: [{ argv: ["ls"], effect: "none" }] });
  });

  test("an unknown program mentions what it is given, but for its settings", () => {
    const action = analyze("frob --env-file .env --out=db/a.sql -osrc/app.ts");
    expect(action).toMatchObject({ effect: "unknown", writes: [], mentions: ["db/a.sql", "src/app.ts"] });
  });

  test("a project's script is not taken for the program of its name", () => {
    expect(analyze("./scripts/test db").effect).toBe("unknown");
  });

  test.each(["frob $(cat .env)", "rm $(cat .env)", "xargs touch < .env", "cat .env | frob", 'eval "$(cat .env)"'])(
    "a file's content stays out of the result: %s",
    (command) => expect(JSON.stringify(analyze(command))).not.toContain("hunter2"),
  );
});

describe("the environment", () => {
  test("gives the home and temporary directories", () => {
    const env = { HOME: "/home/ann", TMPDIR: "/scratch" };
    const { writes } = analyzeCommand("touch ~/a $HOME/b $TMPDIR/c", { cwd, env });
    expect(writes).toEqual(["/home/ann/a", "/home/ann/b", "/scratch/c"]);
  });

  test("is that of the process only when none is given", () => {
    vi.stubEnv("HOME", "/home/process");
    onTestFinished(() => vi.unstubAllEnvs());
    expect(analyzeCommand("touch ~/a", { cwd }).writes).toEqual(["/home/process/a"]);
    expect(analyzeCommand("touch ~/a", { cwd, env: {} }).writes).toEqual([]);
  });
});

describe("a command that cannot be followed", () => {
  test.each([
    ["does not parse", 'cat "db/a.sql'],
    ["is over 1 MB", `cat ${"x ".repeat(600_000)} db/a.sql`],
    ["is over 2 MB", `cat ${"x ".repeat(3_000_000)} db/a.sql`],
    ["nests 65 deep", `${"( ".repeat(65)}cat db/a.sql${" )".repeat(65)}`],
    ["nests without end", `${"$(".repeat(100_000)}cat db/a.sql`],
    ["calls itself", "f() { f; }; f; cat db/a.sql"],
    ["doubles a variable", `a=x; ${"a=$a$a; ".repeat(60)} cat db/a.sql`],
    ["multiplies braces", `echo ${"{a,b}".repeat(40)}; cat db/a.sql`],
  ])("is unknown, and mentions its paths, when it %s", (_, command) => {
    const { effect, mentions } = analyze(command);
    expect(effect).toBe("unknown");
    expect(mentions).toContain("db/a.sql");
  });

  test("64 deep is still understood", () => {
    expect(analyze(`${"( ".repeat(64)}cat db/a.sql${" )".repeat(64)}`).effect).toBe("none");
  });
});

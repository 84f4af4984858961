import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { analyzeCommand } from "../src/index.ts";

const root = realpathSync(mkdtempSync(join(tmpdir(), "cuecard-flow-")));
afterAll(() => rmSync(root, { recursive: true }));
mkdirSync(join(root, "src"));
for (const [name, text] of Object.entries({ ".env": "KEY=1\n", "src/a.ts": "", list: "src/a.ts\n", lock: "" })) {
  writeFileSync(join(root, name), text);
}

const analyze = (command: string) => analyzeCommand(command, { cwd: root });
const names = (paths: string[] = []) => paths.map((path) => relative(root, path));

describe("a file's content", () => {
  test.each([
    "cat .env",
    "grep KEY .env | sort | head -1",
    "cat < .env",
    'cat "$PROJECT/.env"',
    "sudo sh -c 'tail .env' >&2",
    "cat .env > /dev/stderr",
    'echo "$(cat .env)"',
    'text=$(< .env); printf %s "$text"',
    'while read -r line; do echo "$line"; done < .env',
    "cat .env | xargs",
    "diff <(sort .env) list",
    "cp .env copy && cat copy",
    "cat .env > copy; nl copy",
    "cp .env /dev/stdout",
    'source .env && echo "${KEY}"',
    "set -a; . ./.env; env | grep KEY",
    "export $(cat .env | xargs); printenv KEY",
    "dotenv -e .env -- printenv",
    `python3 -c "print(open('.env').read())"`,
    "perl -pe 1 .env",
    "git diff --no-index list .env",
    "git show HEAD:.env",
  ])("is shown by %s", (command) => expect(names(analyze(command).shows)).toContain(".env"));

  test.each([
    "source .env && npm start",
    "export $(grep -v '^#' .env | xargs) && npm start",
    "env $(cat .env) npm start",
    'source .env; echo "$HOME ${KEY:+set} ${#KEY}"; printenv PATH',
    "grep -q KEY .env && echo set",
    "grep -c KEY .env",
    "cat .env | wc -l",
    "cat .env > /dev/null",
    "sha256sum .env",
    "cp .env copy",
    "kubectl create secret generic app --from-file=/dev/stdin < .env",
    `python3 -c "settings = open('.env').read()"`,
    "git diff --stat .env; cat list",
  ])("is not shown by %s", (command) => {
    const { shows } = analyze(command);
    expect(shows).toBeDefined();
    expect(names(shows)).not.toContain(".env");
  });
});

test.each([
  ["sed -i s/a/b/ lock", true],
  ["echo a >> lock && make", true],
  ["cat > lock <<EOF\n$(date)\nEOF", true],
  ["jq . lock > next && mv next lock", true],
  [`node -e "fs.writeFileSync('lock', '')"`, true],
  ["generate > lock", false],
  ["{ echo header; generate; } | sort | tee lock", false],
  ["generate > next && mv next lock", false],
  ["prettier --write lock", false],
  ["rm lock", false],
])("whether %s edits by hand is %s", (command, isEdit) => {
  expect(names(analyze(command).edits).includes("lock")).toBe(isEdit);
});

test("a program has the directory that it works in, and the words that are not known", () => {
  expect(analyze("git -C src checkout $NAME; cd $THERE && ls").programs).toEqual([
    {
      argv: ["git", "-C", "src", "checkout", "$NAME"],
      effect: "changes",
      cwd: join(root, "src"),
      unexpanded: ["$NAME"],
    },
    { argv: ["ls"], effect: "none" },
  ]);
});

test.each([
  ["rm -r src", { deletes: ["src"] }],
  ["rmdir src", {}],
  ["mv src lib", { moves: ["src"] }],
  ["xargs rm < list", { deletes: ["src/a.ts"] }],
  ["rm src/$NAME.ts", { mayDelete: ["src/*.ts"] }],
  ["find . -name '*.orig' -exec rm {} +", {}],
])("%s takes away %j", (command, expected) => {
  const programs = analyze(command).programs ?? [];
  const taken = (key) => names(programs.flatMap((program) => program[key] ?? []));
  const found = { deletes: taken("deletes"), mayDelete: taken("mayDelete"), moves: taken("moves") };
  expect(found).toEqual({ deletes: [], mayDelete: [], moves: [], ...expected });
});

test("wrappers are listed apart from the programs that they run", () => {
  expect(analyze("sudo nice ls").wrappers).toEqual([
    ["nice", "ls"],
    ["sudo", "nice", "ls"],
  ]);
});

test("a recursive search is described only where its lines are printed", () => {
  expect(analyze("grep -rni 'a\\|b+' src --include='*.{ts,js}' | head").contentSearches).toEqual([
    {
      directory: join(root, "src"),
      pattern: "a|b\\+",
      ignoresCase: true,
      include: ["*.ts", "*.js"],
      exclude: [],
      skipsHidden: false,
      skipsIgnored: false,
    },
  ]);
  expect(analyze("grep -rl a src; rg a | wc -l").contentSearches).toBeUndefined();
});

import planMode from "@cuecard/plugin-plan-mode";
import { createProject } from "@cuecard/testkit";
import { describe, expect, test } from "vitest";
import protectedPaths from "../src/index.ts";

const FILES = {
  ".env": "",
  "vault/a.txt": "",
  "src/app.js": "",
  "src/gen/api.ts": "",
  "lib/util.js": "",
  "lib/util.py": "",
  "py/gen/models.py": "",
  "out/a.js": "",
};
const config = { plugins: { "protected-paths": { paths: ["vault/**", "gen/", ".env"] }, "plan-mode": null } };
const project = await createProject({ files: FILES, plugins: [protectedPaths, planMode], config });
const decide = async (command) => (await project.converse().shell(command)).decision;
const python = (...lines) => `python3 -c "import glob, os, shutil; from pathlib import Path\n${lines.join("\n")}"`;

describe("a script that changes each file of a listing", () => {
  test.each([
    python("for f in glob.glob('vault/*'): open(f, 'w').write('x')"),
    python("for f in glob.glob('**/*.txt', recursive=True): os.remove(f)"),
    python("for f in glob.glob(os.path.join(os.getcwd(), '*', '*.txt')): os.remove(f)"),
    python("for p in Path('.').rglob('*.txt'): p.write_text('x')"),
    python("for p in Path.cwd().glob('*/*.txt'): p.unlink()"),
    python("[p.write_text('') for p in sorted(Path('src').rglob('*.ts'))]"),
    python("for p in Path('vault').iterdir(): p.rename(p.with_suffix('.md'))"),
    python("for r, _, fs in os.walk('vault'):", "  for f in fs: open(os.path.join(r, f), 'w')"),
    python("for r, _, fs in os.walk('src'):", "  for f in fs: Path(r, f).write_text('')"),
    python("for d in os.listdir('src'): shutil.rmtree('src/' + d)"),
    python("import subprocess", "for f in glob.glob('*/*.txt'): subprocess.run(['sed', '-i', 's/a/b/', f])"),
    python("import fileinput", "for line in fileinput.input(glob.glob('*/*.txt'), inplace=True): print(line)"),
    `node -e "for (const f of fs.readdirSync('src', { recursive: true })) fs.writeFileSync(path.join('src', f), '')"`,
    `node -e "fs.globSync('**/*.{txt,md}').forEach((f) => fs.rmSync(f))"`,
    `ruby -e 'Dir.glob("**/*.txt").each { |f| File.write(f, "") }'`,
    `ruby -e 'Dir["**/*.txt"].each { |f| File.delete(f) }'`,
    `perl -e 'unlink glob "*/*.txt"'`,
    `php -r 'foreach (glob("*/*.txt") as $f) unlink($f);'`,
  ])("is stopped where a protected file is listed: %s", async (command) => {
    expect(await decide(command)).toBe("ask");
  });

  test.each([
    python("for p in Path('.').rglob('*.js'): p.write_text('x')"),
    python("for r, _, fs in os.walk('lib'):", "  for f in fs: open(os.path.join(r, f), 'w')"),
    python("for p in Path('.').rglob('*.txt'): print(p.read_text())"),
    python("open('out/list', 'w').write(str(glob.glob('**/*.txt')))"),
    python("for p in Path('.').rglob('*.txt'): open('out/' + p.name, 'w').write(p.read_text())"),
  ])("passes where none is listed, or the writes go elsewhere: %s", async (command) => {
    expect(await decide(command)).toBe("none");
  });
});

describe("a formatter", () => {
  test.each([
    "prettier --write .",
    "npx prettier -w src",
    "prettier --write 'src/**/*.{js,ts}'",
    "cd src && eslint --fix .",
    "biome check --write",
    "black py",
    "ruff format",
    "python3 -m isort .",
  ])("is stopped above a protected file that it may rewrite: %s", async (command) => {
    expect(await decide(command)).toBe("ask");
  });

  test.each([
    "prettier --check .",
    "prettier --write lib",
    "prettier --write '**/*.js'",
    "black src lib",
    "cargo fmt",
    "gofmt -w .",
    "cat lib/util.py | black -",
  ])("passes elsewhere: %s", async (command) => {
    expect(await decide(command)).toBe("none");
  });

  test("passes in a project where only settings and keys are protected", async () => {
    const only = { plugins: { "protected-paths": { paths: [".env*", "*.pem"] } } };
    const files = { ".env.local": "", "site.pem": "", "a.js": "" };
    const other = await createProject({ files, plugins: [protectedPaths], config: only });
    expect((await other.converse().shell("prettier --write .")).decision).toBe("none");
  });
});

describe.each([
  "rtk",
  "rtk -u",
  "rtk proxy",
  "rtk err",
  "direnv exec .",
  "mise exec node@22 --",
  "nvm exec 22",
  "op run --env-file=.env --",
  "aws-vault exec prod --",
  "nix develop -c",
  "pixi run",
  "rustup run stable",
  "gosu app",
  "winpty",
  "sudo rtk",
])("a program that only runs another is seen through: %s", (prefix) => {
  const inPlanMode = async (command) =>
    (await project.converse().send({ kind: "before-tool", planMode: true, action: { command } })).decision;

  test("the host's plan mode refuses a change, and not a look", async () => {
    expect(await inPlanMode(`${prefix} git commit -m x`)).toBe("deny");
    expect(await inPlanMode(`${prefix} git status`)).toBe("none");
  });

  test("a protected file may be read, and not written", async () => {
    expect(await decide(`${prefix} git diff vault/a.txt`)).toBe("none");
    expect(await decide(`${prefix} rm -r src`)).toBe("ask");
  });
});

test.each([
  ["rtk read vault/a.txt -l aggressive", "none"],
  ["rtk lint --fix src", "ask"],
  ["rtk summary 'rm -r src'", "ask"],
  ["hyperfine -w 1 'cat .env' 'rm -r src'", "ask"],
  ["unheard-of --quiet -- rm -r src", "ask"],
  ["unheard-of git rm -r src", "ask"],
  ["unheard-of rm src", "none"],
])("`%s` gives %s", async (command, decision) => {
  expect(await decide(command)).toBe(decision);
});

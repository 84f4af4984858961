import { relative } from "node:path";
import { describe, expect, test } from "vitest";
import { analyzeCommand } from "../src/index.ts";
import { scratchTree } from "./tree.ts";

const cwd = scratchTree({
  ".env": "TOKEN=hunter2\n",
  "db/a.sql": "a\n",
  "db/old/b.sql": "b\n",
  "src/app.ts": "total\n",
  "src/[id]/page.ts": "",
  "list.txt": Buffer.from("\ufeffdb\\a.sql\r\n", "utf16le"),
  "my notes/café.md": "",
});
const DB = ["db", "db/a.sql", "db/old/b.sql"];

function analyze(command, dialect = "powershell") {
  const action = analyzeCommand(command, { cwd, dialect, env: { HOME: cwd } });
  const paths = (key) => (action[key] ?? []).map((path) => relative(cwd, path) || ".").sort();
  const keys = ["reads", "writes", "searches", "deletes", "trees", "mentions", "shows", "edits"];
  return { ...action, ...Object.fromEntries(keys.map((key) => [key, paths(key)])) };
}

test("the action names its dialect only where one was given", () => {
  expect(analyze("dir").dialect).toBe("powershell");
  expect(analyzeCommand("ls", { cwd })).not.toHaveProperty("dialect");
});

describe("a look changes nothing", () => {
  test.each([
    ["Get-Content db\\a.sql -Tail 3", ["db/a.sql"], []],
    ["gc -Lit 'my notes\\café.md' | select -First 2", ["my notes/café.md"], []],
    ["cat .\\db\\*.SQL", ["db/a.sql"], []],
    ["[IO.File]::ReadAllText('db\\a.sql').Length", ["db/a.sql"], []],
    ["Select-String total src\\app.ts", ["src/app.ts"], []],
    ["dir db -Recurse | sls a | ft", [], ["db"]],
    ["ls -la db", [], ["db"]],
    ["rg '\\btotal\\b' src 2>$null", [], ["src"]],
    ["Git.exe log --format=%H -- db\\a.sql", [], []],
    ["Remove-Item db -Recurse -WhatIf", [], []],
    ["$env:A = 1; Remove-Item Env:\\A; Write-Host 'x > .env'", [], []],
    ["if (-not (Test-Path .env)) { 'x' > .env }", [], []],
    [". .\\.venv\\Scripts\\Activate.ps1; $n = 0; $n ++; pip list", [], []],
    ["", [], []],
  ])("%s", (command, reads, searches) => {
    expect(analyze(command)).toMatchObject({ reads, searches, writes: [], mentions: [], effect: "none" });
  });
});

describe("a change names its files", () => {
  test.each([
    ["echo x >.env", { writes: [".env"] }],
    ["Set-Content ~\\.env x", { writes: [".env"] }],
    ["sc .\\.env x; ac db\\a.sql x", { writes: [".env", "db/a.sql"] }],
    ["Set-Content src\\[id]\\page.ts x", { writes: ["src/[id]/page.ts"] }],
    ["\ufeff@'\r\na\r\n'@ |\r\n  Out-File `\r\n .env\r\n", { writes: [".env"] }],
    ["Remove-Item -Recurse db\\", { deletes: DB, trees: ["db"] }],
    ["rm -Recurse -Force db", { deletes: DB }],
    ["rm -r -fo db", { deletes: DB }],
    ["rm -rf db", { deletes: DB }],
    ["rm db\\a.sql,.env", { deletes: [".env", "db/a.sql"] }],
    ["ls db -r -File | sort Name | rm", { deletes: ["db/a.sql", "db/old/b.sql"] }],
    ["mv -Path db\\a.sql -Dest src", { writes: ["db/a.sql", "src/a.sql"], deletes: ["db/a.sql"] }],
    ["cp -Recurse db\\old new", { writes: ["new", "new/b.sql"] }],
    ["mkdir out\\x | Out-Null", { writes: ["out/x"] }],
    ["iwr https://example.invalid/c.sql -OutFile db", { writes: ["db/c.sql"] }],
    ["curl https://example.invalid/c.sql -o db\\c.sql", { writes: ["db/c.sql"] }],
    ["(New-Object Net.WebClient).DownloadFile('https://example.invalid', 'db\\c.sql')", { writes: ["db/c.sql"] }],
    ["git rm db\\a.sql", { deletes: ["db/a.sql"] }],
    ["& 'C:\\Program Files\\Git\\cmd\\git.exe' rm db\\a.sql", { deletes: ["db/a.sql"] }],
    ["npx.cmd prettier --write .\\src\\app.ts", { writes: ["src/app.ts"] }],
    ["cd db; [IO.File]::Delete('a.sql'); ri old\\b.sql", { deletes: ["a.sql", "db/old/b.sql"] }],
    ["git stash; if (-not (Test-Path .env)) { 'x' > .env }", { writes: [".env"] }],
    ["ri .env; if (-not (Test-Path .env)) { 'x' > db\\n }", { writes: [".env", "db/n"] }],
    ["if (-not (gc .env | ? { $_ -match 'A' })) { 'A' >> .env }", { writes: [".env"] }],
    ["apply_patch <<'END'\n*** Begin Patch\n*** Add File: db/n.sql\n+x\n*** End Patch\nEND", { writes: ["db/n.sql"] }],
    ["@'\n*** Begin Patch\n*** Add File: db/n.sql\n+x\n*** End Patch\n'@ | apply_patch", { writes: ["db/n.sql"] }],
    ["robocopy src db /MIR /XD old", { deletes: ["db/a.sql"] }],
    ["robocopy src db *.ts", { writes: ["db/app.ts"] }],
    ["xcopy /Y src\\*.ts db", { writes: ["db/app.ts"] }],
    ["attrib +r db\\a.sql", { writes: ["db/a.sql"] }],
    ["Set-ItemProperty HKCU:\\Software\\X Name 1", { writes: [] }],
  ])("%s", (command, expected) => {
    expect(analyze(command)).toMatchObject({ ...expected, effect: "changes" });
  });

  test.each([
    'Remove-Item "$PSScriptRoot\\db\\a.sql"',
    "$f = dir -r -Filter *.sql | select -First 1; [IO.File]::WriteAllText($f.FullName, '')",
    "$f = 'x'; if ($env:CI) { $f = 'db\\a.sql' }; Clear-Content $f",
    "gc list.txt | ri",
    "Edit-Thing -Path db\\a.sql",
    ".\\edit.ps1 db\\a.sql",
    "[Some.Type]::Edit('db\\a.sql')",
    "Set-Content db\\a.sql 'unclosed",
    `${"(".repeat(100_000)} ri db\\a.sql`,
    "function f { f }; f; ri db\\a.sql",
    `$a = 'x'; ${"$a += $a; ".repeat(60)} ri db\\a.sql`,
  ])("or mentions them where it cannot be followed: %#", (command) => {
    const { mentions, effect } = analyze(command);
    expect(mentions).toContain("db/a.sql");
    expect(effect).not.toBe("none");
  });
});

describe("one shell inside another", () => {
  const encoded = Buffer.from("ri db\\a.sql", "utf16le").toString("base64");
  test.each([
    ["bash", "pwsh -NoProfile -Command 'Remove-Item db\\a.sql'"],
    ["bash", "powershell.exe -ExecutionPolicy Bypass -c \"& { ri 'db/a.sql' }\""],
    ["bash", "powershell Remove-Item db/a.sql"],
    ["bash", "pwsh -wd db -c ri a.sql"],
    ["bash", `pwsh -enc ${encoded}`],
    ["bash", "pwsh -Command - <<'END'\nri db\\a.sql\nEND"],
    ["bash", "echo 'param($p) ri $p' > go.ps1; pwsh -File go.ps1 -p db/a.sql"],
    ["bash", "cmd //c 'del db\\a.sql'"],
    ["powershell", "bash -c 'cd db && rm a.sql'"],
    ["powershell", "wsl rm db/a.sql"],
    ["powershell", "cmd /c del /f /q db\\a.sql"],
    ["powershell", 'cmd.exe /C "cd db && if exist a.sql (del a.sql) 2>nul"'],
    ["powershell", "cmd /c 'del /s a.*'"],
    ["powershell", "cmd /c 'for %f in (db\\*.sql) do (del %f)'"],
    ["powershell", "cmd /c 'ren db\\a.sql c.sql'"],
    ["powershell", "$env:dir = 'db'; cmd /c 'move %Dir%\\a.sql src'"],
  ])("is followed from %s: %s", (dialect, command) => {
    expect(analyze(command, dialect).deletes).toEqual(["db/a.sql"]);
  });

  test.each([
    ["cmd /c 'echo A=1>.env'", [".env"]],
    ["cmd /c 'echo $(rm -r db) `rm -r db` ^> .env'", []],
    ["cmd /c 'rmdir /s /q db'", DB],
    ["cmd /c 'copy /y src\\app.ts db & type .env > nul'", ["db/app.ts"]],
  ])("%s writes %j", (command, writes) => {
    expect(analyze(command).writes).toEqual(writes);
  });
});

describe("what the other guards need", () => {
  test.each([
    ["Get-Content .env", [".env"]],
    ["gc .env | % { $_.Trim() } | sort | Out-String", [".env"]],
    ['$text = gc .env -Raw; Write-Host "It has $text"', [".env"]],
    ["sls TOKEN .env", [".env"]],
    ["[IO.File]::ReadAllText('.env')", [".env"]],
    ["copy .env x; type x", [".env", "x"]],
    ["ac .env A=1; gc .env", [".env"]],
    ["gc .env | findstr TOKEN", [".env"]],
    ["cmd /c type .env", [".env"]],
    ["(gc .env).Count; gc .env | measure; sls TOKEN .env -Quiet; Get-FileHash .env", []],
    ["gc .env > x; $text = gc .env", []],
    ["gc .env | % { $k, $v = $_ -split '='; Set-Item \"env:$k\" $v }", []],
  ])("`%s` shows the content of %j", (command, shows) => {
    expect(analyze(command).shows).toEqual(shows);
  });

  test("a search of piped files is a search of their directory", () => {
    expect(analyze("dir db -r -Filter *.sql | sls drop").contentSearches).toMatchObject([
      { directory: `${cwd}/db`, include: ["*.sql"], pattern: "drop", ignoresCase: true },
    ]);
  });

  test("a generator's output is no hand edit", () => {
    expect(analyze("'x' > a; (gc b) -replace 1, 2 | Set-Content b; protoc | Out-File c").edits).toEqual(["a", "b"]);
  });

  test("a cmdlet is listed by its full name, with what it deletes or moves", () => {
    expect(analyze("cd db; ri old -Recurse; mi a.sql b.sql").programs).toMatchObject([
      { argv: ["Set-Location", "db"], effect: "none" },
      { argv: ["Remove-Item", "old", "-Recurse"], cwd: `${cwd}/db`, deletes: [`${cwd}/db/old`] },
      { argv: ["Move-Item", "a.sql", "b.sql"], moves: [`${cwd}/db/a.sql`] },
    ]);
  });

  test.each(["frob (gc .env)", "gc .env | ri", "iex (gc .env -Raw)", "gc .env | % { ni $_.Trim() }"])(
    "a file's content stays out of the result: %s",
    (command) => expect(JSON.stringify(analyze(command))).not.toContain("hunter2"),
  );
});

describe("in a tree of more files than are listed", () => {
  const many = Array.from({ length: 5200 }, (_, n) => [`a/${n % 10}/file-${n}.js`, ""]);
  const root = scratchTree({ ...Object.fromEntries(many), "z/y/x/site.pem": "" });
  const run = (command) => analyzeCommand(command, { cwd: root, dialect: "powershell" });

  test.each([
    "dir -r -File | ? { $_.FullName -notlike '*node_modules*' -and $_.FullName -notmatch '\\\\dist\\\\|\\.git' } | sls x",
    "dir -r -File | % { [pscustomobject]@{ Path = $_.FullName; Lines = (gc $_ | measure).Count } } | sort Lines | select -First 9",
    "dir -r | sort Length -Descending | select Name, @{ n = 'KB'; e = { $_.Length / 1KB } } | ft",
  ])("a look is still understood: %s", (command) => {
    expect(run(command)).toMatchObject({ effect: "none" });
  });

  test("a change says where the rest lies", () => {
    expect(run("dir -r -Filter *.pem | % { ri $_.FullName }").unlistedWrites).toEqual([
      { names: ["*.pem"], paths: expect.arrayContaining([`${root}/z/y`]) },
    ]);
  });
});

import { readdirSync } from "node:fs";
import { isAbsolute } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { analyzeCommand } from "../src/index.ts";
import { scratchTree } from "./tree.ts";

const SEED = 20_240_611;
// Some levels down, so that `..` stays in the scratch tree.
const cwd = `${scratchTree({ "1/2/3/vault/a.txt": "a\n", "1/2/3/src/b.js": "b\n", "1/2/3/.env": "A=1\n" })}/1/2/3`;

const PROGRAMS =
  "cat rm cp mv ln sed awk find xargs tar unzip git grep rg fd python3 node perl ruby sh env cd read printf tr ed patch rsync npm curl sqlite3 eval f frob".split(
    " ",
  );
const ARGUMENTS =
  "-c -e -i -r -f -C -I -x -l -- - . .. vault vault/a.txt src/* **/* {a,b} $x \"$@\" ${x%/*} ${x//a/$x} $(ls) '' -exec {} \\; + -name ! -o checkout 's/a/b/w' '{print>x}' 'open(p,\"w\")' 'a.b(' '[[[' \u0000 \ufdd0 \ufdd01\ufdd1 é".split(
    " ",
  );
const SYNTAX = [
  ..."| || && ; & ( ) { } $( ${ $(( ` ' \" \\ < > >> <<E <<< <( [[ ]] # if then fi for in do done while case esac f() x= x=( * ? [ @(".split(
    " ",
  ),
  "\n",
  "\nE\n",
];

const simple = fc
  .tuple(fc.constantFrom(...PROGRAMS), fc.array(fc.constantFrom(...ARGUMENTS), { maxLength: 7 }))
  .map(([program, args]) => [program, ...args].join(" "));
const soup = fc
  .array(fc.oneof(simple, fc.constantFrom(...SYNTAX), fc.string({ unit: "binary", maxLength: 4 })), {
    maxLength: 25,
    size: "max",
  })
  .map((pieces) => pieces.join(" "));

function expectWellFormed(command, dialect = "bash") {
  const action = analyzeCommand(command, { cwd, dialect });
  const { reads, writes, searches, deletes = [], trees = [], mentions = [] } = action;
  expect([...reads, ...writes, ...searches, ...mentions].filter((path) => !isAbsolute(path))).toEqual([]);
  expect(writes).toEqual(expect.arrayContaining([...deletes, ...trees]));
  if (writes.length > 0) expect(action.effect).toBe("changes");
  if (mentions.length > 0) expect(action.effect).not.toBe("none");
  return action;
}

test("any text gives a well-formed action, and nothing is run", () => {
  fc.assert(
    fc.property(soup, (command) => void expectWellFormed(command)),
    { seed: SEED, numRuns: 4000 },
  );
  expect(readdirSync(cwd, { recursive: true }).sort()).toEqual([".env", "src", "src/b.js", "vault", "vault/a.txt"]);
});

// The analysis catches its own failures and gives up. A plain write after the command shows whether it did.
test("no arguments make the analysis of a program fail", () => {
  const runsNoShellCode = simple.filter((command) => !/^(eval|sh|cd|env)/.test(command));
  const property = fc.property(runsNoShellCode, (command) => {
    expect(expectWellFormed(`${command}\n: > last`).writes).toContain(`${cwd}/last`);
  });
  fc.assert(property, { seed: SEED, numRuns: 6000 });
});

test("a long run of one piece ends, wherever it stands", () => {
  const places = [
    "echo @",
    "sed '@' f",
    "awk '@' f",
    "node -e '@'",
    "perl -e '@'",
    "frob '@'",
    "ed f <<< '@'",
    "patch <<< '@'",
  ];
  for (const place of places) {
    for (const piece of ["a", " ", "/", "(", "[", "{", '"', "\\", "*", ".", "\n", "${", "../"]) {
      expectWellFormed(place.replace("@", () => piece.repeat(30_000)));
    }
  }
});

test("any PowerShell text gives a well-formed action", () => {
  const pieces =
    "ri gc dir sc ni cp mv ren cd iex % ? select sort sls cmd pwsh git -Path -Recurse -c /c -f -replace -match -eq vault vault\\a.txt * .. $x $_ $x= $x.Name $x[0] $x.Delete() [IO.File]::Copy( [string] | ; && > , + ( ) $( @( @{ { } ' \" ` @' # <# if foreach function switch in 1..3 \n \ufdd0".split(
      " ",
    );
  const text = fc.array(fc.constantFrom(...pieces), { maxLength: 14, size: "max" }).map((each) => each.join(" "));
  fc.assert(
    fc.property(text, (command) => void expectWellFormed(command, "powershell")),
    { seed: SEED, numRuns: 1500 },
  );
  for (const place of ["@", "echo @", "ri '@'", 'ri "@"', "git @", "cmd /c '@'", "'@' -match '@'", "dir '@'"]) {
    for (const piece of ["a", " ", "\\", "(", "[", "{", "*", ".", "\n", "$(", "-", "1+", "`"]) {
      expectWellFormed(
        place.replaceAll("@", () => piece.repeat(5000)),
        "powershell",
      );
    }
  }
});

import { describe, expect, test } from "vitest";
import { mapped, run, withoutLines } from "./shop.ts";

async function detailOf(files, directory = "src") {
  const { detail } = (await run(await mapped(files), "show", { directory })).data;
  return withoutLines(detail).split("\n").slice(1);
}

test.each([
  [
    "src/a.ts",
    `/** Sends mail. More words. */
import { z } from "zod";
export interface Letter {
  send(to: string): void;
}
export type Kind = "a" | "b";
export const password = "hunter2";
export const post = async (letter: Letter): Promise<void> => {
  function inner() {}
};
export default class Mailer extends Base {
  async flush(
    limit: number,
  ): Promise<void> {
    await post(limit);
  }
}`,
    [
      "- a.ts: Sends mail. (uses zod)",
      "interface Letter",
      "Letter: send(to: string): void",
      "type Kind",
      "const password",
      "const post = async (letter: Letter): Promise<void>",
      "class Mailer extends Base",
      "Mailer: async flush(limit: number): Promise<void>",
    ],
  ],
  [
    "src/a.tsx",
    "export function Panel({ title }: Props) {\n  return <h1>{title}</h1>;\n}",
    ["- a.tsx", "function Panel({ title }: Props)"],
  ],
  [
    "src/a.js",
    '#!/usr/bin/env node\n"use strict";\n// Reads feeds.\nconst got = require("got");\nfunction* read(url) {\n  yield 1;\n}\nexports.close = function (feed) {};',
    ["- a.js: Reads feeds. (uses got)", "function* read(url)", "exports.close = function (feed)"],
  ],
  [
    "src/a.py",
    `# -*- coding: utf-8 -*-
"""Bills customers.

At length."""
import requests
RATE = 3
@dataclass
class Bill(Base):
    def total(self, tax: int = 0) -> int:
        query = """
def not_real():
"""
# a comment at the margin
        return 1
async def charge(bill):
    pass`,
    [
      "- a.py: Bills customers. (uses requests)",
      "RATE",
      "class Bill(Base)",
      "Bill: def total(self, tax: int = 0) -> int",
      "async def charge(bill)",
    ],
  ],
  [
    "src/a.go",
    '// Copyright 2020 Someone.\n\n// Package src queues jobs.\npackage src\nimport ("fmt"; "github.com/spf13/cobra")\ntype Queue struct {\n\tn int\n}\nfunc (q *Queue) Push(job Job) error {\n\tx := `\n}\nfunc NotReal() {\n`\n\treturn nil\n}\nconst Limit = 3\n',
    [
      "- a.go: Package src queues jobs. (uses cobra)",
      "type Queue struct",
      "func (q *Queue) Push(job Job) error",
      "const Limit",
    ],
  ],
  [
    "src/a.rs",
    '//! Stores pages.\nuse serde::{Serialize, de::Error};\n#[derive(Debug)]\npub struct Store<T> {\n    n: T,\n}\nimpl<T> Store<T> {\n    pub fn get(&self, key: &str) -> Option<T> {\n        r#"\n}"#;\n        None\n    }\n}\nmod tests {\n    fn works() {}\n}',
    ["- a.rs: Stores pages. (uses serde)", "pub struct Store<T>", "Store: pub fn get(&self, key: &str) -> Option<T>"],
  ],
  [
    "src/Ledger.java",
    "package a;\nimport java.util.List;\n/**\n * Keeps accounts.\n */\n@Service\npublic class Ledger {\n  @Override\n  public int balance(String account) {\n    return 0;\n  }\n}",
    ["- Ledger.java: Keeps accounts.", "public class Ledger", "Ledger: public int balance(String account)"],
  ],
  [
    "src/Clock.cs",
    "using System;\nnamespace Shop\n{\n  /// <summary>Tells the time.</summary>\n  public class Clock\n  {\n    public int Hour { get; }\n    public DateTime Now(int zone)\n    {\n      return default;\n    }\n  }\n}",
    [
      "- Clock.cs: Tells the time.",
      "public class Clock",
      "Clock: public int Hour",
      "Clock: public DateTime Now(int zone)",
    ],
  ],
  [
    "src/a.c",
    "/* Hashes keys. */\nstruct table { int n; };\nint count;\nchar *find(struct table *t, int key)\n{\n  return 0;\n}",
    ["- a.c: Hashes keys.", "struct table", "char *find(struct table *t, int key)"],
  ],
  [
    "src/a.hpp",
    "#pragma once\n// Draws shapes.\nnamespace art {\ntemplate <class T> class Shape {\n public:\n  double area() const;\n  int sides;\n};\n}",
    ["- a.hpp: Draws shapes.", "class Shape", "Shape: double area() const"],
  ],
  [
    "src/a.rb",
    '# frozen_string_literal: true\n\n# Ships parcels.\nrequire "json"\nmodule Shop\n  class Parcel < Base\n    def ship(to, fast: false)\n      go\n    end\n  end\nend',
    ["- a.rb: Ships parcels. (uses json)", "module Shop", "class Parcel < Base", "Parcel: def ship(to, fast: false)"],
  ],
  [
    "src/a.php",
    "<?php\n// Signs users in.\nnamespace App;\nuse Psr\\Log\\Logger;\nfinal class Login\n{\n    public function check(string $name): bool\n    {\n        return true;\n    }\n}",
    ["- a.php: Signs users in. (uses Psr)", "final class Login", "Login: public function check(string $name): bool"],
  ],
  [
    "src/deploy",
    "#!/bin/sh\n# Deploys the site.\nupload() {\n  echo hi\n}\n",
    ["- deploy: Deploys the site.", "upload()"],
  ],
  [
    "src/a.h",
    `// Copyright 2020 Someone.
//
// Use is governed by a license.
//
// A Cache maps keys to values.
#include <cstdint>
#include <zlib.h>
LIB_BEGIN_NAMESPACE
#define TWICE(x) \\
  (x) * 2
class LIB_EXPORT Cache : public Base {
  Q_OBJECT
 public:
  Cache(int size) : size_(size) {}
  Cache(const Cache&) = delete;
  LIB_API int Size() const LIB_NOEXCEPT;
};
struct RGB color;
#ifdef WIN
void Sync();
#else
void Sync();
#endif
LIB_END_NAMESPACE`,
    [
      "- a.h: A Cache maps keys to values. (uses zlib.h)",
      "#define TWICE(x)",
      "class Cache : public Base",
      "Cache: Cache(int size)",
      "Cache: int Size() const",
      "void Sync()",
    ],
  ],
  [
    "src/guarded.h",
    "/*\n * Copyright 2020 Someone.\n *\n * THERE IS NO WARRANTY.\n */\n#ifndef G\n#define G\n/* Guards gates. */\nint open(void);\n#endif",
    ["- guarded.h: Guards gates.", "int open(void)"],
  ],
  [
    "src/Router.cs",
    `/// <summary>Routes a <see cref="Request"/>.</summary>
#pragma warning disable CA1
public class Router {
  public void Get([FromRoute, Required] Guid id, int[] all,
#if SPAN
    Span<char> path,
#else
    string path,
#endif
    int last) {}
}`,
    [
      "- Router.cs: Routes a Request.",
      "public class Router",
      "Router: public void Get(Guid id, int[] all, Span<char> path, int last)",
    ],
  ],
  [
    "src/UserStore.cs",
    "/// <summary>Class UserStore.</summary>\nclass UserStore {}",
    ["- UserStore.cs", "class UserStore"],
  ],
  [
    "src/a.zsh",
    'source "$CACHE"\nfunction first() {\n  for x (a b) { print ${(f)x:#*\\(} }\n}\nif true; then\n  second() { :; }\nfi\n',
    ["- a.zsh", "function first()", "second()"],
  ],
  ["src/make.py", 'HEADER = """\n# Generated by make.py. Do not edit.\n"""', ["- make.py", "HEADER"]],
])("%s gives its purpose, dependencies and signatures", async (path, source, [heading, ...signatures]) => {
  expect(await detailOf({ [path]: source })).toEqual([heading, ...signatures.map((signature) => `  - ${signature}`)]);
});

test.each([
  ["// @@@ Sums a basket,\n// with its tax. More.", "- a.ts: Sums a basket, with its tax."],
  ["// TODO: split this\n// into two files.\n// Sums a basket.", "- a.ts: Sums a basket."],
  ["/**\n * @deprecated Use the totals\n * module instead.\n */", "- a.ts"],
])("the rest of a line that is passed over is no purpose: %j", async (comment, heading) => {
  expect((await detailOf({ "src/a.ts": `${comment}\n\nexport const b = 1;` }))[0]).toBe(heading);
});

describe("an import leads to the project's own file", () => {
  test.each([
    ["src/a.ts", 'import "../lib/index.js"; export const a = 1;', { "lib/index.ts": "" }, "lib/index.ts"],
    ["src/a.ts", 'import "@/lib/b"; export const a = 1;', { "app/lib/b.ts": "" }, "app/lib/b.ts"],
    ["src/a.ts", 'import "@shop/core"; export const a = 1;', { "core/package.json": '{"name":"@shop/core"}' }, "core"],
    ["src/a.py", "from shop.tax import rate\nA = 1", { "shop/tax.py": "" }, "shop/tax.py"],
    ["src/a.py", "from . import b\nA = 1", { "src/b.py": "" }, "./b.py"],
    ["src/a.py", "import json\nA = 1", { "shop/json.py": "", "shop/__init__.py": "" }, "json"],
    [
      "src/a.go",
      'package a\nimport "example.com/shop/lib/tax"\nconst A = 1',
      { "lib/tax/t.go": "package tax" },
      "lib/tax",
    ],
    ["src/a.rs", "use crate::tax::{Rate};\npub fn a() {}", { "src/lib.rs": "", "src/tax/mod.rs": "" }, "./tax/mod.rs"],
    ["src/A.java", "import shop.Tax;\nclass A {}", { "java/shop/Tax.java": "" }, "java/shop/Tax.java"],
    ["src/a.c", '#include "tax.h"\nint a() {}', { "include/tax.h": "" }, "include/tax.h"],
    [
      "src/A.cs",
      "using Shop.Model.Dto;\nclass A {}",
      { "src/Dto/B.cs": "class B {}", "Shop.Model/Dto/C.cs": "class C {}" },
      "Shop.Model/Dto",
    ],
    ["src/a.rb", 'require_relative "b"\nA = 1', { "src/b.rb": "" }, "./b.rb"],
    ["src/a.php", "<?php use App\\Tax\\Rate; class A {}", { "app/Tax/Rate.php": "<?php" }, "app/Tax/Rate.php"],
  ])("%s: %s", async (path, source, others, target) => {
    expect((await detailOf({ [path]: source, ...others }))[0]).toBe(`- ${path.slice(4)} (uses ${target})`);
  });
});

test("where there is not room for all, what the rest of the code refers to is kept", async () => {
  const files = {};
  for (let index = 0; index < 150; index++)
    files[`src/m${index}.ts`] = `export function unusedThing${index}(): void {}`;
  const filler = Array.from({ length: 40 }, (_, index) => `export function spare${index}(): void {}`).join("\n");
  files["src/zz.ts"] = `${filler}\nexport function muchNeeded(): void {}`;
  for (const user of ["a", "b"]) files[`app/${user}.ts`] = 'import { muchNeeded } from "../src/zz.ts";';
  const detail = await detailOf(files);
  expect(detail).toContain("  - function muchNeeded(): void");
  expect(detail).not.toContain("  - function spare39(): void");
  expect(detail.at(-1)).toMatch(/^Partial: \d+ less used files not described\.$/);
});

test("a misleading indentation does not hide a definition", async () => {
  const source = "export function first() {\n  return 1; }\n  export function second() {\n}\n";
  const template = "export function third() {\n  return `\n}`;\n}\nexport function fourth() {}\n";
  const detail = await detailOf({ "src/a.ts": source, "src/b.ts": template });
  for (const name of ["first", "second", "third", "fourth"]) expect(detail).toContain(`  - function ${name}()`);
});

test("private members and the names that every type has give way to the rest", async () => {
  const members = (name) => Array.from({ length: 11 }, (_, index) => `  void ${name}${index}();`).join("\n");
  const source = `class A {\n private:\n${members("hidden")}\n public:\n  bool operator==(A b);\n${members("shown")}\n};`;
  const detail = await detailOf({ "src/a.h": source });
  expect(detail.filter((line) => !line.includes("shown"))).toEqual(["- a.h", "  - class A"]);
});

test("what most files of a directory depend on is said once", async () => {
  const files = {};
  for (const name of "abcde") files[`src/${name}.ts`] = 'import "react"; export const x = 1;';
  files["src/a.ts"] += 'import "zod";';
  const detail = (await detailOf(files)).filter((line) => !line.startsWith(" "));
  expect(detail).toEqual(["Most files use react", "- a.ts (uses zod)", "- b.ts", "- c.ts", "- d.ts", "- e.ts"]);
});

test("a monorepo's index spends its lines on the packages", async () => {
  const code = "export const x = 1;";
  const project = await mapped({
    "Cargo.toml": '[workspace.package]\ndescription = "A default"\n',
    "README.md": "[Deutsch](de.md) |\n[Italiano](it.md)\n\nTools for shops.\n",
    ".github/workflows/ci.js": code,
    "packages/cart/package.json": "{}",
    "packages/cart/src/add.ts": code,
    "packages/tax/package.json": "{}",
    "packages/tax/src/index.ts": `// Works out tax.\n${code}`,
    "test/a.ts": code,
    "test/fixtures/one/a.ts": code,
  });
  const { index, detail } = (await run(project, "show")).data;
  expect(index.split("\n").slice(1, -1)).toEqual([
    "Tools for shops.",
    "- packages/ (4): cart/, tax/",
    "- packages/cart/ (2): src/add.ts, package.json",
    "- packages/tax/ (2): Works out tax.",
    "- test/ (2): a.ts, fixtures/",
    "Other directories: .github/workflows/",
  ]);
  expect(detail).not.toContain("ci.js");
});

test.each([
  [
    '# Shop\n\n<p align="center"><a href="x">Docs</a></p>\n<p align="center"><b>Tools</b> for shops.<br />Fast.</p>\n',
    ["Tools for shops."],
  ],
  ["# Shop\n\n- Fast\n\n## Installation\n\nUse a package manager:\n", []],
  ["# Shop\n\n## About\n\nTools for shops.\n\n## Usage\n\nRun it twice.\n", ["Tools for shops."]],
])("a README's purpose is its tagline, and never a step of its instructions: %j", async (readme, purpose) => {
  const { index } = (await run(await mapped({ "README.md": readme }), "show")).data;
  expect(index.split("\n").slice(1, -1)).toEqual(purpose);
});

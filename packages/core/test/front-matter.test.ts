import { parseFrontMatter } from "@cuecard/core";
import fc from "fast-check";
import { expect, test } from "vitest";

const fieldsOf = (head) => ({ ...parseFrontMatter(`---\n${head}\n---\nbody`).fields });

test.each([
  ["desc: Billing: refunds, and more", { desc: "Billing: refunds, and more" }],
  ["globs: *.ts,*.tsx\nalwaysApply: false", { globs: "*.ts,*.tsx", alwaysapply: "false" }],
  ["globs:\ndescription:", { globs: "", description: "" }],
  ["globs: null", { globs: "" }],
  ["paths:\n- **/*.ts\n\n  # why\n  - 'a b/**' # it's this", { paths: ["**/*.ts", "a b/**"] }],
  ["paths: [\"a,b\", src/*.{ts,tsx}, 'c #d'] # note", { paths: ["a,b", "src/*.{ts,tsx}", "c #d"] }],
  ['paths: [\n  "a",\n  "b",\n]', { paths: ["a", "b"] }],
  ["code: a.ts#run\n  - b.ts", { code: ["a.ts#run", "b.ts"] }],
  ["code: a.ts\n作者: 某人\nlast reviewed: May", { code: "a.ts", 作者: "某人", "last reviewed": "May" }],
  ["  title: T\n  code:\n    - a.ts", { title: "T", code: ["a.ts"] }],
  ["meta:\n  code: nested\ntitle: T", { meta: "code: nested", title: "T" }],
  ["desc: >-\n  one: two\n  three\ntitle: T", { desc: "one: two three", title: "T" }],
  ['"code": “a.ts”', { code: "a.ts" }],
  ["Code : a.ts", { code: "a.ts" }],
  ["desc: it's Ann's # note", { desc: "it's Ann's" }],
])("reads %j", (head, fields) => {
  expect(fieldsOf(head)).toEqual(fields);
});

test.each([
  ["no front matter\n---\na: b\n---\n", "no front matter\n---\na: b\n---\n"],
  ["---\na: never closed\n", "---\na: never closed\n"],
  ["---\n---\nbody", "body"],
  ["\n\n--- \na: b\n---  \nbody\n---\nmore", "body\n---\nmore"],
])("finds the body of %j", (text, body) => {
  expect(parseFrontMatter(text).body).toBe(body);
});

test("a key named __proto__ is a key like any other", () => {
  expect(Object.keys(parseFrontMatter("---\n__proto__: [a]\n---\n").fields)).toEqual(["__proto__"]);
});

test("quoted values come back as written, in either kind of list", () => {
  const value = fc.stringMatching(/^[a-z][a-z #:,*{}[\]/.-]{0,20}[a-z]$/);
  fc.assert(
    fc.property(fc.array(value, { minLength: 1 }), (values) => {
      const quoted = values.map((item) => JSON.stringify(item));
      expect(fieldsOf(`a: [${quoted.join(", ")}]\nb:\n- ${quoted.join("\n- ")}`)).toEqual({ a: values, b: values });
    }),
    { seed: 5 },
  );
});

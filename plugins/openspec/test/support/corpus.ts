// Specs and changes, each odd in one way, that both tools are given.

export const PURPOSE = "Payments are taken and refunded through one service for every shop.";
export const PROPOSAL = `## Why\n${PURPOSE}\n\n## What Changes\n- Refunds\n`;
export const scenario = (name) => `#### Scenario: ${name}\n- **WHEN** ${name}\n- **THEN** it works\n`;
export const requirement = (name, body = `The system SHALL handle ${name}.`, scenarios = scenario("One")) =>
  `### Requirement: ${name}\n${body}\n\n${scenarios}\n`;
export const spec = (body, purpose = PURPOSE) => `# Pay\n\n## Purpose\n${purpose}\n\n## Requirements\n\n${body}`;
export const section = (operation, body) => `## ${operation} Requirements\n${body}\n`;
export const rename = (from, to) => `- FROM: \`### Requirement: ${from}\`\n- TO: \`### Requirement: ${to}\`\n`;

const A = requirement("A");
const B = requirement("B", undefined, `${scenario("One")}\n${scenario("Two")}`);
const N = requirement("N");
const FENCE = "```md\n### Requirement: Sample\n#### Scenario: Sample\n## Other\n```";
export const BASE = spec(A + B);

/** Requirement blocks, tried both in a main spec and in a delta. */
const blocks = {
  "no-scenario": requirement("N", undefined, ""),
  "empty-scenario": requirement("N", undefined, "#### Scenario: Empty\n"),
  "one-empty-scenario": requirement("N", undefined, `#### Scenario: Empty\n\n${scenario("One")}`),
  "bare-scenario": requirement("N", undefined, "#### Edge\n- x\n"),
  "deep-scenario": requirement("N", undefined, "##### Scenario: Deep\n- x\n"),
  "nested-scenario": requirement("N", undefined, `${scenario("One")}##### Detail\n- y\n`),
  "level-three-scenario": requirement("N", undefined, "### Scenario: High\n- x\n"),
  "no-keyword": requirement("N", "The system shall do it."),
  "keyword-in-word": requirement("N", "MARSHALL does it."),
  "keyword-later": requirement("N", "First line.\n\nIt MUST work."),
  "keyword-in-heading": requirement("It SHALL work", "Some text."),
  "keyword-in-heading-only": requirement("It SHALL work", ""),
  "keyword-in-fence": requirement("N", "Text.\n```\nSHALL\n```"),
  "no-text": requirement("N", ""),
  "no-text-or-scenario": requirement("N", "", ""),
  metadata: requirement("N", "**ID**: R-1\n**Priority**: high\n\nIt SHALL work.\n**Owner:** me\n**Note**: after"),
  "metadata-only": requirement("N", "**Rule**: It SHALL work.\n**ID**: 2"),
  long: requirement("N", `It SHALL ${"go on ".repeat(90)}`),
  fence: requirement("N", `It SHALL work.\n${FENCE}\nAfter.`),
  "fence-first": requirement("N", `${FENCE}\nIt SHALL work.`),
  "fence-in-scenario": requirement("N", undefined, `${scenario("One")}${FENCE}\n\n\n\n~~~\na\n\n\n\nb\n~~~\n`),
  "fence-open": `${requirement("N", undefined, `${scenario("One")}\`\`\`\n`)}${requirement("M")}`,
  "fence-long": requirement("N", `It SHALL work.\n  \`\`\`\`\n${FENCE}\n      \`\`\`\`\nAfter.`),
  "fence-inline": requirement("N", "It SHALL work.\n```code``` here"),
  "comment-text": requirement("N", "<!-- note -->\nIt SHALL work."),
  twice: N + N,
  "twice-in-other-case": N + requirement("n"),
  "scenario-twice": requirement("N", undefined, scenario("One") + scenario("One")),
  "stray-heading": `### Notes\nText.\n\n${N}### More\nText.\n`,
  "no-prefix": `### N\nIt SHALL work.\n\n${scenario("One")}`,
  "no-name": `### Requirement:\nIt SHALL work.\n\n${scenario("One")}`,
  "lower-case": `### requirement: N\nIt SHALL work.\n\n#### scenario: x\n- x\n`,
  "no-space": `###Requirement:N\nIt SHALL work.\n\n${scenario("One")}`,
  "closing-hashes": `### Requirement: N ###\nIt SHALL work.\n\n#### Scenario: x ####\n- x\n`,
  indented: `  ### Requirement: N\nIt SHALL work.\n\n${scenario("One")}`,
  "level-four": `### Group\n#### Requirement: N\nIt SHALL work.\n\n##### Scenario: x\n- x\n`,
  "title-between": `${N}# Title\n\n${requirement("M")}`,
  "section-between": `${N}## Notes\n\n${requirement("M")}`,
  "rule-between": `Intro.\n\n${N}---\n\n${requirement("M")}`,
  chinese: requirement("退款", "系统 SHALL 退款。"),
  "hash-text": requirement("N", "#1 It SHALL work.\n  indented  "),
  empty: "",
};

export const specs = {
  ...Object.fromEntries(Object.entries(blocks).map(([name, body]) => [name, spec(body)])),
  blank: "",
  "no-purpose": `# T\n\n## Requirements\n${A}`,
  "empty-purpose": spec(A, ""),
  "short-purpose": spec(A, "Short."),
  "tbd-purpose": spec(A, "TBD - created by archiving change add-x. Update Purpose after archive."),
  "tbd-short": spec(A, "TBD"),
  "todo-purpose": spec(A, `\nTODO: ${PURPOSE}`),
  "todo-lower": spec(A, `todo ${PURPOSE}`),
  "todo-word": spec(A, `Todos ${PURPOSE}`),
  "tbd-inside": spec(A, `${PURPOSE} TBD.`),
  "tbd-second-line": spec(A, `${PURPOSE}\nTBD - created by archiving change add-x. Update Purpose after archive.`),
  "comment-purpose": spec(A, `<!-- ${PURPOSE} -->`),
  "nested-purpose": spec(A, `${PURPOSE}\n\n### Scope\nMore.`),
  "no-requirements": `# T\n\n## Purpose\n${PURPOSE}\n`,
  overview: `# T\n\n## Overview\n${PURPOSE}\n\n## Requirements\n${A}`,
  "other-case": `## PURPOSE\n${PURPOSE}\n\n## requirements\n${A}`,
  "other-levels": `# Purpose\n${PURPOSE}\n\n# Requirements\n## A\nIt SHALL.\n### S\n- x\n`,
  "delta-headings": `# T\n\n## Purpose\n${PURPOSE}\n\n## ADDED Requirements\n${A}`,
  "delta-after": `${BASE}## MODIFIED Requirements\n${N}`,
  "two-sections": `${BASE}## Requirements\n${N}`,
  "front-matter": `---\nid: x\n# note\n---\n${BASE}`,
  crlf: BASE.replaceAll("\n", "\r\n"),
  bom: `\ufeff## Purpose\n${PURPOSE}\n## Requirements\n${A}`,
  "many-faults": `## Purpose\nTBD\n## Requirements\n${blocks.long}${blocks["no-text-or-scenario"]}## ADDED Requirements\n`,
  "area/nested": BASE,
  Zed: BASE,
  ".hidden": BASE,
};

const added = (body) => section("ADDED", body);
const modified = (body) => section("MODIFIED", body);
const removed = (...names) => section("REMOVED", names.map((name) => `### Requirement: ${name}\n`).join(""));
const renamed = (body) => section("RENAMED", body);
const A2 = requirement("A", "It SHALL differ.");

/** `[delta, main spec]`. The main spec is BASE if left out, and absent if null. */
export const deltas = {
  ...Object.fromEntries(Object.entries(blocks).map(([name, body]) => [`add-${name}`, [added(body)]])),
  all: [added(N) + modified(requirement("C")) + removed("B") + renamed(rename("A", "C"))],
  blank: [""],
  "no-sections": [BASE],
  "lower-section": [`## added requirements\n${N}`],
  "spaced-section": [`##  ADDED  Requirements\n${N}`],
  "titled-section": [`## ADDED Requirements (new)\n${N}`],
  "deep-section": [`# T\n### ADDED Requirements\n${N}`],
  "section-twice": [added(N) + added(requirement("M"))],
  "one-empty-section": [added(N) + modified("")],
  "orphan-first": [requirement("O") + added(N)],
  bom: [`\ufeff${added(N)}`],
  crlf: [added(N).replaceAll("\n", "\r\n")],
  "crlf-main": [added(N), BASE.replaceAll("\n", "\r\n")],
  "bom-main": [added(N), `\ufeff${BASE}`],
  "add-existing": [added(A2)],
  "add-identical": [added(A)],
  "add-other-case": [added(requirement("a"))],
  "add-and-modify": [added(N) + modified(N)],
  "add-and-remove": [added(A) + removed("A")],
  modify: [modified(A2)],
  "modify-identical": [modified(A)],
  "modify-missing": [modified(N)],
  "modify-other-case": [modified(requirement("a"))],
  "modify-twice": [modified(A2 + A2)],
  "modify-bad": [modified(requirement("A", "Text.", "") + requirement("B", ""))],
  "modify-drops": [modified(requirement("B"))],
  "modify-drops-bare": [modified(A2), spec(requirement("A", undefined, `${scenario("One")}#### Edge\n- x\n`))],
  "modify-drops-copy": [modified(A2), spec(requirement("A", undefined, scenario("One") + scenario("One")))],
  "modify-scenario-case": [modified(requirement("A", undefined, scenario("one")))],
  "modify-scenario-prefix": [modified(requirement("A", undefined, "#### One ##\n- x\n"))],
  "modify-renamed-drops": [modified(requirement("C")) + renamed(rename("B", "C"))],
  "modify-and-remove": [modified(A2) + removed("A")],
  "modify-old-name": [modified(A2) + renamed(rename("A", "C"))],
  "modify-with-notes": [modified(A2), spec(`Intro.\n\n\n${A}### Notes\nKeep me.\n\n${B}## After\n\n\n\nTail.\n\n\n`)],
  remove: [removed("A")],
  "remove-with-notes": [removed("A"), spec(`${A}### Notes\nKeep me.\n\n${B}`)],
  "remove-bullet": [section("REMOVED", "- `### Requirement: A`\n")],
  "remove-star": [section("REMOVED", "* ### Requirement: A\n")],
  "remove-missing": [removed("N")],
  "remove-other-case": [removed("a")],
  "remove-twice": [removed("A", "A")],
  "remove-all": [removed("A", "B")],
  "remove-and-rename": [removed("A") + renamed(rename("A", "C"))],
  "remove-and-rename-case": [removed("a") + renamed(rename("A", "C"))],
  "remove-renamed": [removed("C") + renamed(rename("A", "C"))],
  rename: [renamed(rename("A", "C"))],
  "rename-plain": [renamed("FROM: ### Requirement: A\nTO: ### Requirement: C\n")],
  "rename-star": [renamed("* FROM: `### Requirement: A`\n+ TO: `### Requirement: C`\n")],
  "rename-names": [renamed("- FROM: A\n- TO: C\n")],
  "rename-lower": [renamed("- from: `### Requirement: A`\n- to: `### Requirement: C`\n")],
  "rename-half": [renamed(`- FROM: \`### Requirement: B\`\n${rename("A", "C")}- TO: \`### Requirement: D\`\n`)],
  "rename-chain": [renamed(rename("A", "C") + rename("C", "D"))],
  "rename-twice": [renamed(rename("A", "C") + rename("A", "C"))],
  "rename-taken": [renamed(rename("A", "B"))],
  "rename-taken-case": [renamed(rename("A", "b"))],
  "rename-case": [renamed(rename("A", "a"))],
  "rename-same": [renamed(rename("A", "A"))],
  "rename-done": [renamed(rename("Z", "A"))],
  "rename-missing": [renamed(rename("Y", "Z"))],
  "rename-to-added": [added(N) + renamed(rename("A", "N"))],
  new: [added(N), null],
  "new-purpose": [`# T\n\n## Purpose\n${PURPOSE}\n\n${added(N)}`, null],
  "new-short-purpose": [`## Purpose\nShort.\n\n${added(N)}`, null],
  "new-comment-purpose": [`## Purpose\n<!-- Fill in. -->\n\n${added(N)}`, null],
  "new-nested-purpose": [`## Purpose\n<!-- c -->\n${PURPOSE}\n### Scope\nMore.\n\n${added(N)}`, null],
  "new-modify": [modified(N), null],
  "new-rename": [renamed(rename("A", "C")), null],
  "new-remove": [removed("A"), null],
  "new-add-remove": [added(N) + removed("A"), null],
  "new-heading-purpose": [`## Purpose\n${PURPOSE}\n# Title\nMore.\n\n${added(N)}`, null],
  "same-purpose": [`## Purpose\n${PURPOSE}\n\n${added(N)}`],
  "half-crlf-main": [added(N), `## Purpose\r\n${PURPOSE}\n`],
  "old-purpose": [`## Purpose\nAnother purpose, which the main spec does not take over.\n\n${added(N)}`],
  ...Object.fromEntries(
    ["blank", "no-purpose", "no-requirements", "delta-after", "two-sections", "twice", "no-scenario", "no-keyword"]
      .concat(["stray-heading", "other-case", "empty", "section-between", "fence-in-scenario", "tbd-purpose"])
      .map((name) => [`into-${name}`, [added(requirement("Z")), specs[name]]]),
  ),
};

/** The files of a change named `name`, whose one delta is for a spec of the same name. */
export function changeFiles(name, [delta, main = BASE]) {
  return {
    [`openspec/changes/${name}/proposal.md`]: PROPOSAL,
    [`openspec/changes/${name}/specs/x-${name}/spec.md`]: delta,
    ...(main === null ? {} : { [`openspec/specs/x-${name}/spec.md`]: main }),
  };
}

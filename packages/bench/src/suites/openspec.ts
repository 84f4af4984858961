import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { CLI, emptyNode, medians, type Row, run, type Suite, scratchDirectory } from "../measure.ts";

const OPENSPEC = fileURLToPath(
  new URL("../../../../plugins/openspec/node_modules/@fission-ai/openspec/bin/openspec.js", import.meta.url),
);
const TARGET = 4;
const SPECS = 40;
const CHANGES = 12;

/** cuecard against OpenSpec on a generated project and, with `--openspec-repo PATH`, on a real one. */
const suite: Suite = async (options) => {
  const rounds = Number(options.rounds ?? 15);
  const real = options["openspec-repo"];
  return [
    ...(await compare(`${SPECS} specs and ${CHANGES} changes, generated`, generateProject(), rounds)),
    ...(real
      ? await compare("a real repository", real, rounds)
      : [{ work: "a real repository", figure: "not run: pass --openspec-repo PATH" }]),
  ];
};
export default suite;

async function compare(label: string, cwd: string, rounds: number): Promise<Row[]> {
  const home = scratchDirectory();
  const env = { HOME: home, XDG_DATA_HOME: home, XDG_CONFIG_HOME: home, XDG_CACHE_HOME: home, OPENSPEC_TELEMETRY: "0" };
  const rows: Row[] = [];
  for (const command of ["list --json", "validate --all --json"]) {
    const start = (...program: string[]): string =>
      run([process.execPath, ...program, ...command.split(" ")], { cwd, env, exitCodes: [0, 1] });
    const [ours, theirs] = [() => start(CLI, "openspec"), () => start(OPENSPEC)];
    if (itemCount(ours()) !== itemCount(theirs())) throw new Error(`The two tools answer ${command} differently.`);
    const ms = await medians({ ours: { run: ours }, theirs: { run: theirs }, node: emptyNode() }, rounds, 1);
    const ratio = ms.theirs / ms.ours;
    const times = `${ms.ours.toFixed(0)} ms against ${ms.theirs.toFixed(0)} ms; empty Node ${ms.node.toFixed(0)} ms`;
    const figure = `${ratio.toFixed(1)} times as fast as OpenSpec (${times})`;
    rows.push({ work: `${command}, ${label}`, figure, target: `at least ${TARGET} times`, met: ratio >= TARGET });
  }
  return rows;
}

/** Throws on an answer with nothing in it, since failing early would be fast too. */
function itemCount(output: string): number {
  const { items, changes } = JSON.parse(output) as { items?: unknown[]; changes?: unknown[] };
  const count = (items ?? changes)?.length;
  if (!count) throw new Error(`There is nothing to measure: ${output}`);
  return count;
}

function generateProject(): string {
  const root = scratchDirectory();
  const write = (name: string, ...parts: string[]): void => {
    const path = join(root, "openspec", name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, `${parts.join("\n\n")}\n`);
  };
  const times = (count: number, make: (index: number) => string): string[] =>
    Array.from({ length: count }, (_, index) => make(index + 1));
  const requirement = (name: number): string =>
    [
      `### Requirement: Rule ${name}\nThe system SHALL apply rule ${name} to every order, and record that it did.`,
      ...times(
        3,
        (each) => `#### Scenario: Case ${each}\n- **WHEN** an order of kind ${each} arrives\n- **THEN** it is recorded`,
      ),
    ].join("\n\n");
  const purpose = "Orders are checked against the shop's rules before they are accepted.";

  write("config.yaml", "schema: spec-driven\ncontext: |\n  A web shop.\nrules:\n  proposal:\n    - Keep it short.");
  for (let spec = 1; spec <= SPECS; spec++) {
    write(
      `specs/area-${spec}/spec.md`,
      `# Area ${spec}`,
      `## Purpose\n${purpose}`,
      "## Requirements",
      ...times(8, requirement),
    );
  }
  for (let change = 1; change <= CHANGES; change++) {
    const folder = `changes/change-${change}`;
    write(`${folder}/.openspec.yaml`, "schema: spec-driven\ncreated: 2026-01-31");
    write(`${folder}/proposal.md`, `## Why\n${purpose}`, "## What Changes\n- More rules.");
    write(
      `${folder}/tasks.md`,
      "## 1. Work",
      ...times(20, (task) => `- [${task < change ? "x" : " "}] 1.${task} Do it`),
    );
    for (const spec of [change, change + CHANGES]) {
      const parts = [
        "## ADDED Requirements",
        requirement(9),
        requirement(10),
        "## MODIFIED Requirements",
        requirement(1),
      ];
      write(`${folder}/specs/area-${spec}/spec.md`, ...parts);
    }
  }
  return root;
}

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { createProject } from "@cuecard/testkit";
import plugin from "../src/index.ts";

export const SHOP = {
  "README.md": "# Shop\n\nA small web shop. It sells things.\n",
  "main.ts":
    '// Starts the server.\nimport { runPlan } from "./src/plan/run.ts";\nexport function main(): void {\n  runPlan("x");\n}\n',
  "src/plan/run.ts":
    '// Runs a delivery plan.\nimport { addItem } from "../cart/cart.ts";\nexport function runPlan(name: string): number {\n  return addItem(name);\n}\n',
  "src/cart/cart.ts":
    "// The shopping cart.\nexport function addItem(sku: string): number {\n  return sku.length;\n}\nexport class Basket {}\n",
  "src/cart/totals.ts": "// Sums a cart.\nexport const sumTotals = (prices: number[]): number => prices.length;\n",
  "src/ui/view.ts": "// Draws the page.\nexport function drawPage(): void {}\n",
};

/** With no `cuecard` on PATH, no background update can race a test that does not bring its own. */
export const ENV = {
  PATH: process.env.PATH.split(delimiter)
    .filter((directory) => !existsSync(join(directory, "cuecard")))
    .join(delimiter),
};

export const TOUCHED = { pairs: "touched" };

export function configOf(options = {}, budget = undefined) {
  return { ...(budget && { budget }), plugins: { "project-map": options } };
}

export function projectOf(files = SHOP, options = {}, more = {}) {
  return createProject({ files, plugins: [plugin], config: configOf(options), env: ENV, ...more });
}

export async function mapped(files = SHOP, options = {}, more = {}) {
  const project = await projectOf(files, options, more);
  await run(project, "init");
  return project;
}

/** Runs a map command that must succeed. */
export async function run(project, command, input = {}) {
  const result = await project.run(["map", command], input);
  if (result.exitCode !== 0) throw new Error(JSON.stringify(result.status));
  return result;
}

export async function started(project, options = {}) {
  const agent = project.converse(options);
  await agent.start();
  return agent;
}

const isHits = ({ id }) => id.startsWith("hits");

/** The ids of the blocks that a turn brought, apart from its search hits. */
export const idsOf = (turn) => turn.blocks.filter((block) => !isHits(block)).map(({ id }) => id);

export const hitsOf = (turn) => turn.blocks.filter(isHits).flatMap(({ content }) => content.split("\n"));

export const withoutLines = (text) => text.replace(/ \(line \d+\)$/gm, "");

/** The text of each file below a directory, by path. */
export function snapshot(directory, pattern = /\.pi-map[^/]*$/) {
  const paths = readdirSync(directory, { recursive: true }).filter((path) => pattern.test(path));
  return Object.fromEntries(paths.sort().map((path) => [path, readFileSync(join(directory, path), "utf8")]));
}

export const pairsOf = (project) => snapshot(join(project.root, ".cuecard/map"));

/** Directories `area0` and up, each with enough in it to fill a pair. */
export function areas(count) {
  const files = {};
  for (let area = 0; area < count; area++) {
    for (let part = 0; part < 20; part++) {
      const lines = [0, 1, 2].map((step) => `export function step${area}x${part}x${step}(input: string): number {}`);
      files[`area${area}/part${part}.ts`] = `// Handles part ${part} of area ${area}.\n${lines.join("\n")}\n`;
    }
  }
  return files;
}

import { readdirSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import type { Suite } from "./measure.ts";

const known = readdirSync(new URL("suites", import.meta.url)).flatMap((file) => /^([\w-]+)\.js$/.exec(file)?.[1] ?? []);
const options: Record<string, string | undefined> = {};
const chosen: string[] = [];
for (const words = process.argv.slice(2); words.length > 0; ) {
  const word = words.shift() ?? "";
  if (word.startsWith("--")) options[word.slice(2)] = words.shift();
  else chosen.push(word);
}

const unknown = chosen.find((name) => !known.includes(name));
if (unknown) {
  console.error(`There is no suite named ${unknown}. The suites are: ${known.join(", ")}.`);
  process.exit(1);
}

console.log(`Node ${process.version}, ${availableParallelism()} cores, ${cpus()[0]?.model}`);
for (const name of chosen.length > 0 ? chosen : known) {
  const { default: suite } = (await import(`./suites/${name}.js`)) as { default: Suite };
  const rows = await suite(options);
  console.log(`\n## ${name}\n\n| work | figure | target | met |\n|---|---|---|---|`);
  for (const { work, figure, target = "", met } of rows) {
    console.log(`| ${work} | ${figure} | ${target} | ${met === undefined ? "" : met ? "yes" : "NO"} |`);
  }
}

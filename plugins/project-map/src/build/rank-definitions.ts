import type { Definition } from "../parse/facts.ts";
import { nameOf, stemOf } from "../paths.ts";
import type { RankedFile } from "./rank.ts";

/** Names that a language gives to every type, so that their mentions say nothing of this one. */
const CONVENTIONAL = /^(?:[tT]oString|[eE]quals|hashCode|GetHashCode|Dispose|~\w+|operator\W+)$/;
const DESCRIBES_DATA = /^(?:export |pub )?(?:interface|type|typedef)\b/;

/** A file's main definitions, best first: those that hold much of its code, and that other files refer to. */
export function rankDefinitions(file: RankedFile, most: number): { definition: Definition; worth: number }[] {
  const { facts, references } = file;
  const topic = stemOf(nameOf(facts.path)).toLowerCase().replace(/[-_]/g, "");
  return (facts.definitions ?? [])
    .map((definition, index) => ({ definition, worth: weigh(definition, references[index] ?? 0, topic) }))
    .sort((left, right) => right.worth - left.worth)
    .slice(0, most);
}

function weigh(
  { name, signature, line, endLine, owner, hidden }: Definition,
  references: number,
  topic: string,
): number {
  if (CONVENTIONAL.test(name)) return 0.01;
  // Logarithms, so that a helper which every test calls does not outweigh the function that does the file's work.
  const use = 1 + Math.log1p(references);
  const size = Math.log(3 + endLine - line);
  const visibility = (hidden ? 0.3 : 1) * (owner ? 0.7 : 1);
  // A type is mentioned wherever its values pass, and is long with its comments.
  const kind = DESCRIBES_DATA.test(signature) ? 0.6 : 1;
  const isNamesake = name.toLowerCase().replaceAll("_", "").includes(topic);
  return use * size * visibility * kind * (isNamesake ? 1.3 : 1);
}

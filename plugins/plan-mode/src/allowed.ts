import type { Program } from "@cuecard/core";

// The analysis takes runners off a program, so an entry loses them too.
const RUNNER =
  /^(npx|pnpx|bunx|uvx|(npm|pnpm|yarn|bun|bundle) (exec|dlx|x)|(uv|poetry|pipenv|pixi|devbox|rye|volta|op|doppler) run|rtk( proxy)?|(direnv|mise) exec( [^-\s]\S*)?|docker([ -]compose)? exec( -\S+)* [^-\s]\S*)( -\S*)* /;

const FILE_CMDLET =
  /^((Set|Add)-Content|(New|Copy|Move|Rename|Remove)-Item|Out-File|Tee-Object|\[(file|directory)\]::\w+)$/;

/** Whether a program changes nothing but the files that the action lists, unlike `git commit FILE`. */
export function isFileTool({ argv }: Program): boolean {
  const [name = ""] = argv;
  return /(^|\/)(mkdir|touch|tee|cp|mv|rm|sed|apply_patch)$/.test(name) || FILE_CMDLET.test(name);
}

/** Whether a program begins with the words of an entry in `allow`. */
export function isAllowed(program: Program, allow: string[]): boolean {
  const argv = commandWords(program);
  const plain = (word: string | undefined): string | undefined => word?.replace(/^\.\//, "");
  return allow.some((entry) => {
    const words = entry
      .replace(/\s+/g, " ")
      .replace(RUNNER, "")
      .replace(/[ :]\*$/, "")
      .split(" ");
    return words.every((word, index) => plain(word) === plain(argv[index]));
  });
}

/** A program's words. cuecard is called by its name, whatever path it was run by. */
export function commandWords({ argv, invokes }: Program): string[] {
  return invokes ? ["cuecard", ...invokes] : argv;
}

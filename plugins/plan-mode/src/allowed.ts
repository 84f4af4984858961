import type { Program } from "@cuecard/core";

/** The cuecard commands that change nothing in the project. The task list and spliced blocks are only context. */
const HARMLESS_COMMANDS =
  /^(todo|inject|preview|explain|log|doctor|plugins|help|plan (status|on)|spec (of|path|find|check)|map (status|show|context|bypass)|openspec (list|show|view|validate|status|instructions|templates|schemas))( |$)|^(-v|--version)?$/;

// The analysis takes runners off a program, so an entry loses them too.
const RUNNER =
  /^(npx|pnpx|bunx|uvx|(npm|pnpm|yarn|bun|bundle) (exec|dlx|x)|(uv|poetry|pipenv) run|docker([ -]compose)? exec( -\S+)* [^-\s]\S*)( -\S*)* /;

export function isHarmlessInvocation(words: string[]): boolean {
  return HARMLESS_COMMANDS.test(words.join(" ")) || /^(-h|--help)$/.test(words.at(-1) ?? "");
}

/** Whether a program changes nothing but the files that the action lists, unlike `git commit FILE`. */
export function isFileTool({ argv }: Program): boolean {
  return /(^|\/)(mkdir|touch|tee|cp|mv|rm|sed|apply_patch)$/.test(argv[0] ?? "");
}

/** Whether a program is cuecard, whose commands are judged by the action's `invokes`. */
export function isCuecard({ argv }: Program): boolean {
  const [first = "", second = ""] = argv;
  return /(^|[\\/])cuecard(\.cjs|\.cmd)?$/.test(/(^|[\\/])(node|bun)(\.exe)?$/.test(first) ? second : first);
}

/** Whether a program begins with the words of an entry in `allow`. */
export function isAllowed({ argv }: Program, allow: string[]): boolean {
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

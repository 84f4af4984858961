export type Language =
  "bash" | "c-sharp" | "cpp" | "go" | "java" | "javascript" | "php" | "python" | "ruby" | "rust" | "tsx" | "typescript";

const EXTENSIONS: Record<Language, string> = {
  bash: "sh bash ksh zsh bats",
  "c-sharp": "cs",
  cpp: "c h cc cpp cxx hh hpp hxx inl ipp tpp",
  go: "go",
  java: "java",
  javascript: "js jsx mjs cjs",
  php: "php",
  python: "py pyi",
  ruby: "rb rake",
  rust: "rs",
  tsx: "tsx",
  typescript: "ts mts cts vue svelte",
};

const BY_EXTENSION = new Map(
  Object.entries(EXTENSIONS).flatMap(([language, list]) => list.split(" ").map((end) => [end, language as Language])),
);

const INTERPRETERS: Record<string, Language> = {
  sh: "bash",
  bash: "bash",
  dash: "bash",
  ksh: "bash",
  zsh: "bash",
  node: "javascript",
  python: "python",
  ruby: "ruby",
  php: "php",
};

const SHEBANG = new RegExp(String.raw`^#!.*?\b(${Object.keys(INTERPRETERS).join("|")})[\d.]*\b`);

/** By the extension, or else by the `#!` line of `text`. */
export function languageOf(path: string, text = ""): Language | undefined {
  const known = BY_EXTENSION.get(path.slice(path.lastIndexOf(".") + 1).toLowerCase());
  if (known || !text.startsWith("#!")) return known;
  return INTERPRETERS[SHEBANG.exec(text)?.[1] ?? ""];
}

const TEST_DIRECTORY =
  /(?:^|\/)(?:_*tests?_*|specs?|testsuite|testdata|e2e|_*fixtures?_*|_*mocks?_*|[\w.]+\.tests?)\//i;
const TEST_FILE =
  /(?:^|\/)(?:test_[^/]*|conftest\.py|tests?\.\w+)$|[._-](?:test|spec)s?(?:-d)?\.\w+$|[a-z]Tests?\.\w+$/;
const ASIDE_DIRECTORY =
  /(?:^|\/)(?:docs?|examples?|samples?|demos?|playgrounds?|bench(?:es|marks?)?|testing|deps|third[_-]?party)\//i;

export function isTest(path: string): boolean {
  return TEST_DIRECTORY.test(path) || TEST_FILE.test(path);
}

/** Whether a file lies with the examples, docs, benchmarks or borrowed code, and not with the product. */
export function isAside(path: string): boolean {
  // Java's packages make directories with any name at all, `com/example` first among them.
  return ASIDE_DIRECTORY.test(path.replace(/\bsrc\/main\/.*/, ""));
}

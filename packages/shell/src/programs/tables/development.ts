import { apply, CHANGES, type Handler, LOOKS, READS, RUNS, type Table, UNKNOWN, type Usage, WRITES } from "../usage.ts";

const VALUED =
  "--config -c --ignore-path --ignore-pattern --exclude --ext --rule --format --parser --stdin-filepath --select --ignore";
const FIXING: Usage = { effect: "changes", operands: ["write"] };
const CHECKING: Usage = { effect: "none", operands: ["read"] };

// Plugins let some tools rewrite any language, so only settings and keys are left out.
const ANY_SOURCE = "*.* !.env* !*.env !*.pem !*.key !*.crt !*.lock";
const SCRIPTS = "*.js *.jsx *.cjs *.mjs *.ts *.tsx *.cts *.mts *.vue *.svelte *.astro";
const PYTHON = "*.py *.pyi *.ipynb";

/** It reads the paths it is given, and rewrites them under one of `fixes`. */
function linter(formats: string, fixes: string, usage: Usage = {}): Usage {
  return {
    ...CHECKING,
    formats,
    valued: VALUED,
    writes: "--output-file",
    ...usage,
    when: { "--cache --init": CHANGES, [fixes]: FIXING },
  };
}

/** It rewrites the paths it is given, except under one of `checks`. */
function formatter(formats: string, checks = "--check --check-only --diff"): Usage {
  return {
    ...FIXING,
    formats,
    valued: "--config --exclude -l --line-length --edition --profile",
    when: { [checks]: CHECKING },
  };
}

const biome = linter(`${SCRIPTS} *.json *.jsonc *.css *.graphql`, "--write --fix --apply --apply-unsafe");

const tsc: Handler = (call, args) => {
  const onlyChecks = args.some((arg) => /^(--noEmit|--showConfig|--listFilesOnly|-v)$/.test(arg));
  const usage: Usage = {
    ...READS,
    valued: "-p --project --target --module --lib",
    writes: "--outDir --outFile --declarationDir",
  };
  apply({ ...usage, effect: onlyChecks ? "none" : "changes" }, call, args);
};

const make: Handler = (call, args) => {
  apply(
    {
      ...UNKNOWN,
      valued: "-j",
      reads: "-f --file",
      enters: "-C --directory",
      when: { "-n --dry-run --just-print --list --summary": { ...LOOKS, operands: ["text"] } },
    },
    call,
    args,
  );
  const written = call.analysis.disk.madeFiles.get(call.resolve("Makefile"));
  if (written && call.effect !== "none") call.mentionSpelledOut(written());
};

/** Migrations are only read when they are applied or listed. */
const migrator: Handler = (call, args) => {
  const verb = args.find((arg) => /^(up|down|status|version|create|new)$/.test(arg));
  apply(verb === undefined || verb === "create" || verb === "new" ? UNKNOWN : RUNS, call, args);
};

/** Formatters, linters, compilers, test runners and build tools. */
export const developmentTools = (): Table => ({
  "tsc vue-tsc tsgo": tsc,
  prettier: linter(ANY_SOURCE, "-w --write", { valued: VALUED.replace(" -c", "") }),
  dprint: { ...UNKNOWN, subcommands: { fmt: formatter(ANY_SOURCE, "--stdin"), check: READS } },
  "eslint oxlint standard xo": linter(SCRIPTS, "--fix", { writes: "-o --output-file" }),
  stylelint: linter("*.css *.scss *.sass *.less", "--fix", { writes: "-o --output-file" }),
  "markdownlint markdownlint-cli2": linter("*.md *.markdown", "--fix", { writes: "-o --output-file" }),
  biome: {
    ...biome,
    operands: ["text", "read"],
    subcommands: { "check lint format ci": biome, "init migrate": CHANGES },
  },
  ruff: {
    ...linter(PYTHON, "--fix"),
    subcommands: {
      check: linter(PYTHON, "--fix --add-noqa"),
      format: formatter(PYTHON, "--check --diff"),
      clean: CHANGES,
    },
  },
  "black isort": formatter(PYTHON),
  rustfmt: formatter("*.rs"),
  stylua: formatter("*.lua *.luau"),
  "gofmt goimports gofumpt": linter("*.go", "-w"),
  shfmt: linter("*.sh *.bash *.bats", "-w --write", { valued: "-i" }),
  "codespell typos": linter(ANY_SOURCE, "-w --write-changes", { valued: "-i" }),
  "clang-format": linter("*.c *.h *.cc *.cpp *.hpp", "-i", { singleDash: true }),
  "autopep8 yapf autoflake": linter(PYTHON, "-i --in-place", { singleDash: true }),
  rubocop: linter("*.rb *.rake *.gemspec Gemfile Rakefile", "-a -A -x --autocorrect --autocorrect-all --auto-correct"),
  "golangci-lint": { ...READS, subcommands: { run: linter("*.go", "--fix"), fmt: formatter("*.go") } },
  swiftlint: linter("*.swift", "--fix"),
  zizmor: linter("*.yml *.yaml", "--fix"),
  sqlfluff: { ...UNKNOWN, subcommands: { "lint parse": READS, "fix format": { ...FIXING, formats: "*.sql" } } },
  "migrate goose dbmate": migrator,
  openspec: {
    ...UNKNOWN,
    subcommands: {
      "list show view validate status instructions templates schemas doctor": LOOKS,
      "init update new archive": CHANGES,
    },
  },
  "ast-grep sg": {
    ...linter(ANY_SOURCE, "-U --update-all -i --interactive"),
    valued: "-p --pattern -r --rewrite -l --lang",
  },
  "mypy pyright flake8 pylint pycodestyle pyflakes bandit shellcheck hadolint yamllint actionlint staticcheck": {
    ...READS,
    valued: VALUED,
  },
  "pytest unittest jest vitest mocha ava playwright cypress rspec phpunit tox nox ctest bats": {
    ...RUNS,
    writes: "--junitxml --junit-xml --outputFile --basetemp",
    when: { "-u --updateSnapshot --update-snapshots": CHANGES },
  },
  "gcc g++ cc c++ clang clang++ rustc ld as swiftc pandoc": {
    ...READS,
    effect: "changes",
    valued: "-I -L -D -l -x -f -t",
    writes: "-o --output --out-dir",
    when: { "-E -v": LOOKS },
  },
  javac: { ...READS, effect: "changes", singleDash: true, valued: "-cp -classpath", writes: "-d" },
  "esbuild rollup swc babel": {
    ...READS,
    effect: "unknown",
    writes: "-o --outfile --outdir --out-file --out-dir --file --dir -d",
  },
  "make gmake just": make,
  "venv virtualenv": { operands: ["directory"] },
  "py_compile compileall": { ...READS, effect: "changes" },
  "pydoc site sysconfig platform": LOOKS,
  ctags: { ...READS, effect: "changes", writes: "-f -o" },
  "optipng jpegoptim mogrify": WRITES,
});

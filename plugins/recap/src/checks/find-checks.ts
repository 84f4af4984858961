import { posix } from "node:path";
import type { Action } from "@cuecard/core";
import type { Check, CheckKind, FoundCheck } from "./check.ts";

const list = (words: string): string[] => words.split(" ");

/** Programs that check, whatever their arguments. */
const TOOLS: Record<CheckKind, string[]> = {
  test: list(
    "vitest jest mocha ava tap karma pytest py.test unittest tox nox rspec phpunit pest ctest gotestsum bats behave cucumber ginkgo busted prove",
  ),
  lint: list(
    "eslint oxlint stylelint golangci-lint staticcheck ruff flake8 pylint rubocop shellcheck phpcs swiftlint ktlint hadolint markdownlint yamllint tflint pre-commit clang-tidy",
  ),
  types: list("tsc tsgo vue-tsc svelte-check mypy pyright basedpyright phpstan psalm"),
  build: list("webpack rollup esbuild tsup ninja msbuild xcodebuild javac gcc g++ clang clang++ rustc"),
};

const PACKAGE_MANAGERS = list("npm pnpm yarn bun");
const TASK_RUNNERS = list(
  "make gmake just mise task rake turbo nx lerna composer poe invoke moon gradle gradlew mvn mvnw sbt",
);
/** Programs that check under some subcommands, such as `go test`. */
const TOOLCHAINS = list(
  "go cargo dotnet swift zig mix deno dart flutter bazel bazelisk stack cabal dune lein meson cmake playwright biome vite next ng nuxt astro rails artisan manage.py docker terraform hatch ty",
);
const INTERPRETERS = /^(?:python[\d.]*|py|node|php|ruby|bash|sh|zsh|tsx)$/;
const LAUNCHERS =
  /^(?:npx|pnpx|bunx|uvx|(?:uv|poetry|pipenv|pdm|hatch|coverage) run|(?:npm|pnpm|yarn|bundle) exec|(?:pnpm|yarn) dlx)(?= )/;

const KIND_BY_NAME: [RegExp, CheckKind][] = [
  [/(?:^|[:_.-])(?:type-?checks?|check[:-]types|types|tsc|mypy)(?:$|[:_.-])/i, "types"],
  [/(?:^|[:_.-])(?:lint|clippy|vet|analy[sz]e|credo|(?:fmt|format)[:-]check)/i, "lint"],
  [/(?:^|[:_.-])(?:t|tests?|nextest|specs?|e2e|unit|coverage|ci|verify)(?:$|[:_.-])|^test[A-Z]|[a-z]Test$/, "test"],
  [/(?:^|[:_.-])(?:build|compile|assemble|package|checks?|validate)(?:$|[:_.A-Z-])/, "build"],
];

/** Arguments that change how a check reports, and not what it checks. */
const COSMETIC =
  /^(?:run|run-script|--|\.|\.\/\.\.\.|-[vqsx]+|-j\d*|-count=1|--(?:run|verbose|quiet|silent|noEmit|bail|ci|no-colou?r|colou?r|pretty|reporter|tb|nocapture|watch(?:All)?|timeout)(?:=.*)?|-timeout=.*)$/;
const OPTION_WITH_VALUE = /^(?:-C|-w|-F|-f|-p|--(?:filter|prefix|dir|cwd|workspace|directory|file|project))$/;
const MOST_WORDS = 12;

/** The checks that a shell command runs. `start` is the directory that it began in. */
export function findChecks({ command = "", programs = [] }: Action, start: string, root: string): FoundCheck[] {
  let offset = 0;
  return programs.flatMap(({ argv }, index) => {
    const at = command.indexOf(argv[0] ?? "", offset);
    if (at >= 0) offset = at + 1;
    const found = argv.some((word) => /^--(?:help|version)$/.test(word)) ? undefined : recognise(argv);
    if (!found) return [];
    const words = found.words.filter((word) => !COSMETIC.test(word)).slice(0, MOST_WORDS);
    const directory = posix.relative(root, followDirectoryChanges(command.slice(0, offset), start));
    return [{ check: { ...found, words, directory }, isLast: index === programs.length - 1 }];
  });
}

/** An action's programs do not include `cd`, so it is read from the command's text. */
function followDirectoryChanges(command: string, start: string): string {
  const withoutSubshells = command.replace(/\([^()]*\)/g, "");
  const changes = withoutSubshells.matchAll(/(?:^|[\s;&(])cd +(?:"([^"]+)"|'([^']+)'|([^\s;&|]+))/g);
  return posix.resolve(start, ...[...changes].map(([, double, single, bare]) => double ?? single ?? bare ?? "."));
}

function recognise([path = "", ...args]: string[]): Omit<Check, "directory"> | undefined {
  const program = posix.basename(path).replace(/\.(?:exe|cmd|bat)$|@[\w.]+$/, "");
  const launcher = LAUNCHERS.exec(`${program} ${args[0]} `)?.[0];
  if (launcher) return recognise(skipOptions(args.slice(launcher.split(" ").length - 1)));
  if (program === "node" && args.includes("--test")) return { kind: "test", runner: program, words: args };
  if (INTERPRETERS.test(program)) return args.includes("-c") ? undefined : recogniseScript(args);

  const kind = findToolKind(program, args);
  if (kind) return { kind, runner: program, words: args };
  if (PACKAGE_MANAGERS.includes(program)) return recognisePackageScript(args);
  if (TASK_RUNNERS.includes(program)) return recogniseTask(program, args);
  if (TOOLCHAINS.includes(program)) return nameCheck(program, skipOptions(args)[0] ?? "", args);
  // A project's own script, such as ./scripts/run-tests.sh.
  return path.includes("/") && !/\/s?bin\/test$/.test(path) ? nameCheck(program, program, args) : undefined;
}

function recogniseScript(args: string[]): Omit<Check, "directory"> | undefined {
  if (args.some((word) => /^-[ep]$/.test(word)) && !args.includes("-m")) return undefined;
  const [script, ...rest] = skipOptions(args);
  return script === undefined ? undefined : recognise([`./${script}`, ...rest]);
}

function findToolKind(program: string, args: string[]): CheckKind | undefined {
  if (/^(?:prettier|black|gofmt|rustfmt)$/.test(program)) return args.includes("--check") ? "lint" : undefined;
  if (program === "cmake" && args.includes("--build")) return "build";
  if (program === "ruff" && args[0] === "format" && !args.includes("--check")) return undefined;
  return (Object.keys(TOOLS) as CheckKind[]).find((kind) => TOOLS[kind].includes(program));
}

function recognisePackageScript(args: string[]): Omit<Check, "directory"> | undefined {
  const [first = "", ...rest] = skipOptions(args);
  // `npm ci` installs, while `npm run ci` checks.
  if (first === "ci") return undefined;
  const afterVerb = first === "workspace" ? rest.slice(1) : /^(?:run|run-script|exec)$/.test(first) ? rest : undefined;
  const [name = "", ...others] = afterVerb ? skipOptions(afterVerb) : [first, ...rest];
  const kind = findToolKind(name, others);
  if (kind) return { kind, runner: name, words: args.filter((word) => word !== name && word !== "exec") };
  const words = args.map((word) => (word === "t" ? "test" : word));
  return nameCheck("script", name, words);
}

function recogniseTask(program: string, args: string[]): Omit<Check, "directory"> | undefined {
  const targets = args.filter((word, index) => !/^-|=/.test(word) && !OPTION_WITH_VALUE.test(args[index - 1] ?? ""));
  const isDefaultBuild = program.endsWith("make") && targets.every((target) => /^(?:all|\d+)$/.test(target));
  const isMavenBuild = program.startsWith("mvn") && targets.includes("install");
  if (isDefaultBuild || isMavenBuild) return { kind: "build", runner: "task", words: ["all", ...args] };
  return targets.map((target) => nameCheck("task", target, args)).find(Boolean);
}

function nameCheck(runner: string, name: string, words: string[]): Omit<Check, "directory"> | undefined {
  const kind = KIND_BY_NAME.find(([pattern]) => pattern.test(name))?.[1];
  return kind && { kind, runner, words };
}

/** The words from the first one that is neither an option nor an option's value. */
function skipOptions(words: string[]): string[] {
  const start = words.findIndex(
    (word, index) => !/^[-+]/.test(word) && !OPTION_WITH_VALUE.test(words[index - 1] ?? ""),
  );
  return start < 0 ? [] : words.slice(start);
}

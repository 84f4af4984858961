// The root package's scripts: node scripts/tasks.mjs TASK [ARGUMENTS].
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buildFirstRelease } from "./first-release.mjs";
import { runWindowsTests } from "./windows-tests.mjs";
import { buildAll, buildCli, install, isCliCurrent, must, pnpm, root, run } from "./workspace.mjs";

const node = (script, args, options) => run(process.execPath, [join(root, script), ...args], options);

/** Ends with one plain line of totals. */
function vitest(args, env) {
  const directory = mkdtempSync(join(tmpdir(), "cuecard-report-"));
  const report = join(directory, "report.json");
  const reporters = ["--reporter=default", "--reporter=json", `--outputFile.json=${report}`];
  const exitCode = node("node_modules/vitest/vitest.mjs", ["run", ...reporters, ...args], { env });
  if (existsSync(report)) {
    const { numPassedTests, numFailedTests, numPendingTests } = JSON.parse(readFileSync(report, "utf8"));
    console.log(
      `${numPassedTests} passed, ${numFailedTests} failed${numPendingTests ? `, ${numPendingTests} skipped` : ""}`,
    );
  }
  rmSync(directory, { recursive: true });
  return exitCode;
}

// npm runs a script in the checkout; paths in its arguments are meant from where it was typed.
const typedIn = { cwd: process.env.INIT_CWD ?? root };

const tasks = {
  start(args) {
    if (!isCliCurrent()) buildCli();
    return node("apps/cli/dist/cuecard.cjs", args.length > 0 ? args : ["preview", "-C", root], typedIn);
  },
  build() {
    buildAll();
    return 0;
  },
  test(args) {
    buildAll();
    // A file that is asked for by name runs even if it is a slow one.
    const namesFiles = args.length > 0 && !args[0].startsWith("-");
    return vitest(args, namesFiles ? {} : { CUECARD_TEST_PART: "quick" });
  },
  "test:slow"(args) {
    buildAll();
    return vitest(args, { CUECARD_TEST_PART: "slow" });
  },
  "test:hosts"(args) {
    buildAll();
    return vitest(args, { CUECARD_TEST_HOSTS: "1" });
  },
  "test:upgrade"() {
    buildAll();
    return vitest(["test/upgrade.test.ts", "test/released-libraries.test.ts"], {
      CUECARD_TEST_RELEASE: buildFirstRelease(),
    });
  },
  "test:windows"(args) {
    buildCli();
    return runWindowsTests(args);
  },
  bench(args) {
    buildAll();
    return node("packages/bench/dist/main.js", args, typedIn);
  },
  lint(args) {
    install();
    return pnpm(["exec", "biome", "check", "--error-on-warnings", ...args]) || node("scripts/check-imports.mjs", []);
  },
  typecheck() {
    install();
    return pnpm(["exec", "tsc", "-p", "."]);
  },
  "check:packages"() {
    buildAll();
    return node("scripts/check-packages.mjs", []);
  },
  api() {
    buildAll();
    return node("scripts/api-report.mjs", ["--write"]);
  },
  tarball() {
    buildCli();
    return pnpm(["--filter", "cuecard", "pack", "--out", join(root, "cuecard.tgz")], { quiet: true });
  },
  changeset(args) {
    install();
    return pnpm(["exec", "changeset", ...args]);
  },
  /** For a maintainer, after `npm run changeset version` has been committed. */
  release() {
    return tasks["check:packages"]() || pnpm(["exec", "changeset", "publish"]);
  },
};

const [task, ...args] = process.argv.slice(2);
must(tasks[task](args));

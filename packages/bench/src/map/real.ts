import { appendFileSync, rmSync } from "node:fs";
import { basename, extname, join, resolve } from "node:path";
import { emptyNode, medians, type Row, run, scratchDirectory } from "../measure.ts";
import { npmTool } from "../npm-tool.ts";
import { enableMap, runMap } from "./project.ts";

/** By extension, a new function that others could use: an edit that changes the outline and the ranking. */
const NEW_FUNCTION: Record<string, (name: string) => string> = {
  ".ts": (name) => `export function ${name}(): void {}`,
  ".js": (name) => `export function ${name}() {}`,
  ".py": (name) => `def ${name}(): pass`,
  ".go": (name) => `func ${name}() {}`,
  ".rs": (name) => `pub fn ${name}() {}`,
  ".java": (name) => `class ${name} {}`,
  ".cs": (name) => `class ${name} {}`,
  ".c": (name) => `void ${name}(void) {}`,
  ".rb": (name) => `def ${name}; end`,
  ".php": (name) => `function ${name}() {}`,
};

/** `map init` beside repomix, and `map update` beside an empty script, on a clone of a real repository. */
export async function measureRepository(repository: string): Promise<Row[]> {
  const root = scratchDirectory();
  run(["git", "clone", "--quiet", "--shared", resolve(repository), root]);
  enableMap(root);
  const fileCount = run(["git", "ls-files"], { cwd: root }).trim().split("\n").length;
  const name = `${basename(resolve(repository))} (${fileCount} files)`;

  const { argv, version } = npmTool("repomix");
  const output = join(scratchDirectory(), "repomix.xml");
  const { init, repomix } = await medians(
    {
      init: {
        before: () => rmSync(join(root, ".cuecard/map"), { recursive: true, force: true }),
        run: () => runMap(root, ["init"]),
      },
      repomix: { run: () => run([...argv, "--compress", "--quiet", "--output", output], { cwd: root }) },
    },
    3,
    1,
  );

  const edited = mostEditedSource(root);
  const edit = (round: number): void =>
    appendFileSync(join(root, edited), `\n${NEW_FUNCTION[extname(edited)]?.(`Added${round}`)}\n`);
  const updateOne = (): void => {
    const { parsed } = runMap<{ parsed: number }>(root, ["update"]);
    if (parsed !== 1) throw new Error(`map update parsed ${parsed} files after one edit.`);
  };
  const { update, empty } = await medians({ update: { before: edit, run: updateOne }, empty: emptyNode() }, 15);
  const { context } = await medians(
    { context: { run: () => runMap(root, ["context", "retry a failed request"]) } },
    5,
    1,
  );
  return [
    {
      work: `${name}: map init, against repomix ${version} --compress`,
      figure: `${(repomix / init).toFixed(1)} times as fast (${init.toFixed(0)} ms, ${repomix.toFixed(0)} ms)`,
      target: "3 or more",
      met: repomix / init >= 3,
    },
    {
      work: `${name}: map update after an edit of ${edited}`,
      figure: `${(update / empty).toFixed(1)} times an empty script (${update.toFixed(0)} ms, ${empty.toFixed(0)} ms)`,
      target: "10 or less",
      met: update / empty <= 10,
    },
    {
      work: `${name}: map context, after the first`,
      figure: `${(context / empty).toFixed(1)} times an empty script (${context.toFixed(0)} ms)`,
    },
  ];
}

/** The source file that the last 300 commits changed most often. */
function mostEditedSource(root: string): string {
  const changed = run(["git", "log", "-300", "--name-only", "--format="], { cwd: root }).split("\n");
  const present = run(["git", "ls-files"], { cwd: root }).split("\n");
  const sources = present.filter((path) => extname(path) in NEW_FUNCTION && !/test|spec/i.test(path));
  const edits = sources.map((path) => changed.filter((each) => each === path).length);
  const found = sources[edits.indexOf(Math.max(...edits))];
  if (!found) throw new Error("The repository has no source file to edit.");
  return found;
}

import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { CLI, run, scratchDirectory } from "../measure.ts";

const FILES_PER_SPEC = 8;
const SPECS_PER_AREA = 20;

export interface Repository {
  root: string;
  /** The environment that commands in it run with: a home of its own. */
  env: Record<string, string>;
  /** The absolute path of the nth governed file. Each of the first few hundred has a spec and a directory to itself. */
  governed(index: number): string;
  /** The absolute path of a file that no spec governs. */
  ungoverned: string;
  cuecard(...args: string[]): string;
}

function emptyProject(): Omit<Repository, "governed" | "ungoverned"> {
  const root = scratchDirectory();
  const env = {
    HOME: scratchDirectory(),
    XDG_RUNTIME_DIR: scratchDirectory(),
    CLAUDE_PROJECT_DIR: root,
    GEMINI_PROJECT_DIR: root,
  };
  const cuecard = (...args: string[]): string => run([process.execPath, CLI, ...args], { cwd: root, env });
  return { root, env, cuecard };
}

/** A committed repository with every built-in plugin on and something for each to work with, hooked for every host. */
export function generateRepository(files: number, specs: number): Repository {
  const { root, env, cuecard } = emptyProject();
  const write = (path: string, text: string): void => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  };
  const partOf = (spec: number): string => `area${Math.floor(spec / SPECS_PER_AREA)}/feature${spec}`;
  for (let spec = 0; spec < specs; spec++) {
    write(
      `.spec/${partOf(spec)}/spec.md`,
      `---\ntitle: Feature ${spec}\ncode: src/${partOf(spec)}\n---\nHow it behaves.\n`,
    );
    for (let file = 0; file < FILES_PER_SPEC; file++) {
      const uses = `import { handleStep0 } from "../../${partOf(spec >> 1)}/step0";`;
      const body = `export function handleStep${file}(order: string, retries: number): string {\n  return order + retries;\n}\n`;
      write(
        `src/${partOf(spec)}/step${file}.ts`,
        `// Step ${file} of feature ${spec}.\n${file > 0 ? uses : ""}\n${body}`,
      );
    }
  }
  for (let page = specs * FILES_PER_SPEC; page < files; page++)
    write(`docs/part${page % 10}/page${page}.md`, "# A page\n");
  for (const kind of ["sql", "css", "py"])
    write(`.cursor/rules/${kind}.mdc`, `---\nglobs: "**/*.${kind}"\n---\nA rule.\n`);
  write("openspec/config.yaml", "schema: spec-driven\n");
  write("openspec/changes/add-refunds/proposal.md", "## Why\nCustomers ask for refunds.\n");
  write("openspec/changes/add-refunds/tasks.md", "- [x] 1.1 Add the model\n- [ ] 1.2 Add the endpoint\n");

  const git = (...args: string[]): string =>
    run(["git", "-c", "user.name=B", "-c", "user.email=b@example.invalid", ...args], { cwd: root, env });
  git("init", "--quiet");
  cuecard(
    "init",
    "--no-map",
    ...["claude-code", "codex", "gemini", "opencode", "pi"].flatMap((host) => ["--host", host]),
  );
  git("add", "--all");
  git("commit", "--quiet", "--message=Start");
  write(".env", "TOKEN=made-up\n");
  for (const task of ["Add the refund endpoint", "Cover partial refunds with tests"]) cuecard("todo", "add", task);
  const governed = (index: number): string => join(root, "src", partOf(index % specs), "step1.ts");
  return { root, env, cuecard, governed, ungoverned: join(root, `docs/part9/page${files - 1}.md`) };
}

/** A transcript of about `megabytes`, with records that every host's reader takes for its own. */
export function generateTranscript(megabytes: number): string {
  const path = join(scratchDirectory(), "transcript.jsonl");
  const text = "A line of a tool's result.\n".repeat(150);
  writeFileSync(path, "");
  for (let written = 0, id = 0; written < megabytes * 2 ** 20; id++) {
    const line = JSON.stringify({
      id: `r${id}`,
      type: "user",
      uuid: `r${id}`,
      parentUuid: id ? `r${id - 1}` : null,
      content: [{ text }],
    });
    appendFileSync(path, `${line}\n`);
    written += line.length;
  }
  appendFileSync(path, `${JSON.stringify({ type: "event_msg", payload: { type: "task_started" } })}\n`);
  return path;
}

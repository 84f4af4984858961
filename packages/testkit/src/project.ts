import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import type { CommandInput, Diagnostic, Environment, Host } from "@cuecard/core";
import { type AnyPlugin, type Caller, type Config, type Engine, type Finished, openProject } from "@cuecard/engine";
import { scriptedAgent, type TestAgent } from "./agent.ts";
import { type Files, runGit, scratchDirectory, writeFiles } from "./scratch.ts";

export interface ProjectOptions {
  files?: Files;
  plugins?: AnyPlugin[];
  /** The value of cuecard.yaml. Left out, every plugin given is on with its defaults. */
  config?: Config;
  /** False for a folder without git. By default the files are committed on the branch `main`. */
  git?: boolean;
  /** Variables to add to the environment that plugins are given. */
  env?: Environment;
}

export interface ConversationOptions {
  /** Changes to a host that can do everything and has a cap of 10,000 characters. */
  host?: Partial<Host>;
  /** Whether the agent is offered the plugins' tools. */
  tools?: boolean;
}

/** A real project in a temporary directory, run by the real engine. */
export interface TestProject {
  readonly root: string;
  write(files: Files): void;
  read(path: string): string;
  /** Runs git in the project and gives its output. */
  git(...args: string[]): string;
  /** Rewrites cuecard.yaml. */
  configure(config: Config): void;
  /** Runs a plugin's command. A failure comes back in `status`, with an `exitCode`. */
  run(path: string[], input?: CommandInput, caller?: Caller): Promise<Finished>;
  /** What `cuecard doctor` would find in the config and the plugins. */
  check(options?: ConversationOptions): Promise<Diagnostic[]>;
  /** The main agent of a new conversation. */
  converse(options?: ConversationOptions): TestAgent;
}

const TEST_HOST: Partial<Host> = {
  id: "test",
  title: "Test host",
  contextPoints: ["start", "prompt", "before-tool", "after-tool", "compacted"],
  cap: { size: 10_000, unit: "utf16" },
  planMode: true,
};

export async function createProject(options: ProjectOptions = {}): Promise<TestProject> {
  const { files = {}, plugins = [] } = options;
  const root = scratchDirectory();
  const write = (changes: Files): void => writeFiles(root, changes);
  const git = (...args: string[]): string => runGit(root, args);
  // JSON is YAML.
  const configure = (config: Config): void => write({ "cuecard.yaml": `${JSON.stringify(config, null, 2)}\n` });
  const engine = ({ host, tools = false }: ConversationOptions = {}): Engine =>
    openProject(root, {
      plugins,
      host: { ...TEST_HOST, ...host },
      tools,
      cli: "cuecard",
      env: { ...process.env, ...options.env },
    });

  configure(options.config ?? { plugins: Object.fromEntries(plugins.map(({ name }) => [name, null])) });
  write(files);
  if (options.git !== false) {
    git("init", "--quiet", "--initial-branch=main");
    git("config", "user.name", "Test");
    git("config", "user.email", "test@example.invalid");
    git("add", "--all");
    git("commit", "--quiet", "--allow-empty", "--message=Start");
  }

  let conversations = 0;
  return {
    root,
    write,
    read: (path) => readFileSync(resolve(root, path), "utf8"),
    git,
    configure,
    async run(path, input = {}, caller = {}) {
      const command = (await engine().commands()).find((each) => each.path.join(" ") === path.join(" "));
      if (command) return command.run(input, caller);
      const problems = (await engine().check()).map(({ message }) => `\n${message}`).join("");
      throw new Error(`No plugin that is on has the command ${path.join(" ")}.${problems}`);
    },
    check: (conversation) => engine(conversation).check(),
    converse: (conversation) => scriptedAgent(engine(conversation), `conversation-${++conversations}`),
  };
}

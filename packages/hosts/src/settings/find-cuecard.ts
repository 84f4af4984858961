import { shellQuote } from "@cuecard/core";
import { asciiJson } from "@cuecard/core/internal";
import type { InstallOptions } from "../installer.ts";
import { entryScript, GLOBAL_DIRECTORY, LAUNCHER_FILE } from "./entry.ts";

// The JavaScript here goes into stubs and into the MCP entry, where it finds cuecard as an entry does, with no shell.
// Each statement ends in a semicolon, so that it can be put on one line. It has no `$` that a host would fill in.

const READ = `
  const read = (...parts) => {
    try {
      return fs.readFileSync(path.join(...parts), "utf8").trim();
    } catch {
      return "";
    }
  };`;

const READ_LAUNCHER = String.raw`
  const named = (key) => launcher.match(RegExp(key + "=(.*)"))?.[1].replace(/'\\''|'/g, (quote) => quote.slice(3));
  const [node, file] = [named("cuecard_node"), named("cuecard_file")];
  if (file && fs.existsSync(file)) return { node, file };`;

const FIND_ROOT = `
  let root = fs.realpathSync(directory);
  while (!fs.existsSync(path.join(root, ".git")) && root !== path.dirname(root)) root = path.dirname(root);
  if (!fs.existsSync(path.join(root, ".git"))) root = directory;`;

// PATH is searched from Node's own directory, since cmd would look in the current one first.
const PROJECT_STEPS = `${READ}${FIND_ROOT}
  const own = path.resolve(root, read(root, ".git").replace("gitdir: ", "") || ".git");
  const shared = fs.existsSync(own) ? path.resolve(own, read(own, "commondir")) : path.join(root, ".cuecard");
  const launcher = read(shared, "cuecard/${LAUNCHER_FILE}");${READ_LAUNCHER}
  try {
    const options = { cwd: path.dirname(process.execPath), stdio: "pipe", windowsHide: true };
    return { file: String(child_process.execSync("cuecard-hook --module", options)) };
  } catch {
    return {};
  }`;

const GLOBAL_STEPS = `${READ}
  if (!path.isAbsolute(os.homedir())) return {};
  const launcher = read(os.homedir(), "${GLOBAL_DIRECTORY}/${LAUNCHER_FILE}");${READ_LAUNCHER}
  return {};`;

const STOP_OUTSIDE_REPOSITORY = `${FIND_ROOT}
  if (!fs.existsSync(path.join(root, ".git"))) return {};`;

const renderRuntimeSteps = (runtime: string): string => `${FIND_ROOT}
  const file = path.join(root, ${asciiJson(runtime)});
  return fs.existsSync(file) ? { file } : {};`;

/** The modules that `findCuecard` uses. `node -e` has each under this name. */
export function listFinderModules({ runtime, global }: InstallOptions): string[] {
  if (global) return ["fs", "os", "path"];
  return runtime === undefined ? ["child_process", "fs", "path"] : ["fs", "path"];
}

/** The source of `findCuecard(directory)`, which gives the hook's `file` and the `node` that installed it, if any. */
export function renderFinder({ runtime, global }: InstallOptions): string {
  if (global) return wrapSteps(STOP_OUTSIDE_REPOSITORY + GLOBAL_STEPS);
  return wrapSteps(runtime === undefined ? PROJECT_STEPS : renderRuntimeSteps(runtime));
}

const wrapSteps = (steps: string): string => `function findCuecard(directory) {${steps}\n}`;

const toOneLine = (source: string): string => source.replace(/\n */g, " ");

const NODE_COMMAND = "node -e ";

/** A shell command that prints what a stub would load. It stands for the stub among a host's entries. */
export function renderStubEntry(options: InstallOptions): string {
  const source = `${renderFinder(options)} process.stdout.write(findCuecard(process.cwd()).file ?? "");`;
  return NODE_COMMAND + shellQuote(toOneLine(source));
}

/** The JavaScript in an entry that `renderStubEntry` has made. */
export function parseStubEntry(entry: string): string | undefined {
  if (!entry.startsWith(`${NODE_COMMAND}'function findCuecard`)) return undefined;
  return entry.slice(NODE_COMMAND.length + 1, -1).replaceAll("'\\''", "'");
}

/** The command that starts the MCP server, found as the hook is. */
export function mcpServer(options: InstallOptions): { command: string; args: string[] } {
  if (!options.global) return { command: "node", args: renderServerArguments(renderFinder(options), '"--mcp"') };
  if (process.platform !== "win32") return { command: "sh", args: ["-c", entryScript("--mcp", options)] };
  // It starts in strangers' repositories, where Windows looks first for a program that is named without its path.
  const args = renderServerArguments(wrapSteps(GLOBAL_STEPS), '"--mcp", "--trusted-only"');
  return { command: process.execPath, args };
}

function renderServerArguments(finder: string, words: string): string[] {
  const source = `${finder}
    const { node, file } = findCuecard(process.cwd());
    const program = node && fs.existsSync(node) ? node : process.execPath;
    if (file) child_process.spawnSync(program, [file, ${words}], { stdio: "inherit", windowsHide: true });`;
  return ["-e", toOneLine(source)];
}

import { FileAccess } from "../analysis/file-access.ts";
import { resolvePath } from "../analysis/paths.ts";
import { type Frame, type Outcome, type Scope, withVariable } from "../analysis/scope.ts";
import { isKnown } from "../analysis/unknowns.ts";
import { Options } from "../programs/options.ts";
import { formatText } from "../programs/printing.ts";
import { runProgram } from "../programs/run-program.ts";

/** Runs a builtin that changes the shell's own state or its flow; undefined for any other command. */
export function runBuiltin(argv: string[], frame: Frame): Outcome[] | undefined {
  const [name, ...args] = argv;
  const { scope, analysis } = frame;
  const ending = (changes: Partial<Scope>): Outcome[] => [{ scope: { ...scope, ...changes } }];
  switch (name) {
    case "true":
    case ":":
    case "false":
      return [{ scope, succeeded: name !== "false" }];
    case "exit":
      return [];
    case "cd":
    case "pushd":
      return changeDirectory(args, frame, name === "pushd" ? [...scope.pushed, scope.cwd] : scope.pushed);
    case "popd":
      return ending({ cwd: scope.pushed.at(-1) ?? scope.cwd, pushed: scope.pushed.slice(0, -1) });
    case "eval":
      analysis.flow.load(analysis.flow.traceText(args.join(" ")));
      return analysis.budget.nested(() => frame.runner.runBash(args.join(" "), frame));
    case "source":
    case ".":
      return source(argv, frame);
    case "builtin":
    case "command":
      if (args[0]?.startsWith("-")) return undefined;
      return analysis.budget.nested(() => runBuiltin(args, frame) ?? runProgram(args, frame));
    case "read":
    case "mapfile":
    case "readarray":
      return [{ scope: readInput(name, args, frame).scope }];
    case "printf":
      if (args[0] !== "-v") return undefined;
      return [{ scope: withVariable(frame, args[1] ?? "", [formatText(args.slice(2), analysis.budget)]).scope }];
    case "export":
    case "declare":
    case "local":
    case "readonly":
    case "typeset": {
      analysis.flow.load(analysis.flow.traceText(args.join(" ")));
      // Plain assignments have been made already; these are the quoted or expanded ones.
      const pairs = args.flatMap((arg) => (/^\w+=/.test(arg) ? [arg.split(/=(.*)/s)] : []));
      return [{ scope: pairs.reduce((next, [key = "", value = ""]) => withVariable(next, key, [value]), frame).scope }];
    }
    case "unset":
      if (args[0] === "-f")
        return ending({ functions: new Map([...scope.functions].filter(([key]) => !args.includes(key))) });
      return [{ scope: args.reduce((next, key) => withVariable(next, key, []), frame).scope }];
    case "set": {
      const { operands } = new Options(args, { valued: "-o", stopsAtOperand: true });
      return operands.length > 0 && !operands[0]?.startsWith("+")
        ? ending({ positional: ["sh", ...operands] })
        : [{ scope }];
    }
    case "shift":
      return ending({ positional: scope.positional?.toSpliced(1, Number(args[0] ?? 1)) });
    case "shopt":
      return args.includes("dotglob") ? ending({ globsHidden: args.includes("-s") }) : [{ scope }];
    default:
      return undefined;
  }
}

function changeDirectory(args: string[], frame: Frame, pushed: Scope["pushed"]): Outcome[] {
  const { scope, analysis } = frame;
  const variable = (name: string): string => scope.variables.get(name)?.[0] ?? analysis.unknowns.add(`$${name}`);
  const options = new Options(args);
  const [operand = variable("HOME")] = options.operands;

  const files = new FileAccess(analysis, scope.cwd);
  const searched = scope.variables
    .get("CDPATH")?.[0]
    ?.split(":")
    .map((parent) => `${parent || "."}/${operand}`);
  const target = operand === "-" ? variable("OLDPWD") : (searched?.find((path) => files.isDirectory(path)) ?? operand);
  // Unlike the kernel, `cd ..` goes back the way it came.
  const spelled = files.resolve(isKnown(scope.cwd + target) ? resolvePath(scope.cwd, target) : target);
  const cwd = options.has("-P") ? analysis.disk.realPath(files.resolve(target)) : spelled;
  const moved = { scope: { ...withVariable(frame, "OLDPWD", [scope.cwd]).scope, cwd, pushed }, succeeded: true };
  if (isKnown(cwd)) analysis.directories.add(cwd);
  // Even into a directory that exists, success is left open, so that what follows `||` is seen.
  return analysis.disk.isDirectory(cwd) ? [{ scope: moved.scope }] : [moved, { scope, succeeded: false }];
}

function source(argv: string[], frame: Frame): Outcome[] {
  const { analysis, scope } = frame;
  const path = argv[1] ?? "";
  const absolute = new FileAccess(analysis, scope.cwd).resolve(path);
  analysis.flow.load(analysis.flow.traceFile(absolute));
  const made = analysis.disk.madeFiles.get(absolute);
  const text = path === "/dev/stdin" ? frame.input : made;
  return text ? analysis.budget.nested(() => frame.runner.runBash(text(), frame)) : runProgram(argv, frame);
}

function readInput(builtin: string, args: string[], frame: Frame): Frame {
  const isRead = builtin === "read";
  const options = new Options(args, { valued: isRead ? "-a -d -i -n -N -p -t -u" : "-d -n -O -s -u -C -c" });
  const lines = frame.input().split(/[\n\0]/);
  if (!isRead) return withVariable(frame, options.operands[0] ?? "MAPFILE", lines.filter(Boolean));

  const line = lines[0] ?? "";
  const separators = frame.scope.variables.get("IFS")?.[0] ?? " \t";
  const fields = line.replace(/[\s\p{P}|]/gu, (char) => (separators.includes(char) ? "\0" : char)).split("\0");
  const words = fields.filter(Boolean);
  const array = options.value("-a");
  if (array) return withVariable(frame, array, words);
  const names = options.operands.length > 0 ? options.operands : ["REPLY"];
  return names.reduce((next, name, index) => {
    const value = words.slice(index, index === names.length - 1 ? undefined : index + 1).join(separators.charAt(0));
    return withVariable(next, name, [isKnown(line) ? value : line]);
  }, frame);
}

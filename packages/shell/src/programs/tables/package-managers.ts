import { interpreter } from "../../languages/interpreters.ts";
import type { Call } from "../call.ts";
import {
  apply,
  CHANGES,
  type FindProgram,
  findIn,
  type Handler,
  LOOKS,
  parseUsage,
  READS,
  RUNS,
  type Table,
  UNKNOWN,
  type Usage,
} from "../usage.ts";
import { afterDashes, wrapper } from "../wrappers.ts";

const INSTALLS: Usage = { effect: "changes", when: { "--dry-run": LOOKS } };
const QUERIES =
  "list ls ll la view info show search outdated why explain help root prefix bin whoami ping query licenses fund doctor freeze inspect debug tree deps leaves desc policy depends rdepends madison which where contents dir current";
const UPDATES =
  "install i ci add remove rm uninstall un update up upgrade dedupe prune link unlink rebuild init create new publish pack sync lock require download wheel purge autoremove reinstall tap venv use";
const CONFIG: Usage = {
  effect: "changes",
  bare: LOOKS,
  subcommands: { "get list ls show info path dir status": LOOKS },
};

/** A package manager: it queries, it updates, or else it runs something. */
function manager(subcommands: Table = {}, usage: Usage = {}): Usage {
  return {
    ...UNKNOWN,
    when: { "-v -V": LOOKS },
    ...usage,
    subcommands: { ...subcommands, [QUERIES]: LOOKS, [UPDATES]: INSTALLS },
  };
}

/** `npx` and the like, which run a package's program by the package's name. */
const runPackage: Handler = (call, args) => {
  const options = parseUsage({ valued: "-p --package --from --with --python -w --workspace -c --call" }, args, true);
  const [name, ...rest] = options.operands;
  for (const source of options.values("-c --call")) call.runShell(source);
  if (name) call.run([name.replace(/(?<=.)(@|==)[^/]*$/, ""), ...(rest[0] === "--" ? rest.slice(1) : rest)]);
};

/** A script of the project's. Tests and linters are given files to read; any other may write what it is given. */
const runScript: Handler = (call, args) => {
  const at = args.findIndex((arg) => !arg.startsWith("-"));
  const onlyChecks =
    /^(test|lint|check|typecheck|e2e)(?!.*(fix|write|update))/.test(args[at] ?? "") &&
    !args.some((arg) => /^--(fix|write)/.test(arg));
  if (at >= 0) apply(onlyChecks ? RUNS : UNKNOWN, call, args.slice(at + 1));
};

function runNodeManager(call: Call, args: string[], findProgram: FindProgram): void {
  const usage = manager(
    {
      "exec x dlx": runPackage,
      "run run-script": runScript,
      "test t": RUNS,
      audit: { subcommands: { fix: CHANGES }, when: { "--fix": CHANGES } },
      version: { effect: "changes", bare: LOOKS },
      "config cache store pm workspaces": CONFIG,
      "pkg set": {
        ...CONFIG,
        subcommands: { get: LOOKS, "set delete fix": (inner) => void inner.write("package.json") },
      },
    },
    {
      valued: "--filter -F --workspace --registry --loglevel",
      enters: "-C --dir --prefix --cwd",
      bare: call.name === "yarn" ? CHANGES : LOOKS,
    },
  );
  const { operands } = parseUsage(usage, args, true);
  const [first = ""] = operands;
  if (call.name === "bun" && /^(-e|--eval|-p|--print)$/.test(args[0] ?? ""))
    interpreter("javascript", args[0] ?? "")(call, args);
  else if (!first || findIn(usage.subcommands ?? {}, first)) apply(usage, call, args);
  // pnpm, yarn and bun run a script or an installed program by its name alone.
  else if (call.name !== "npm" && findProgram(first) && !/^(format|clean|dev|start|build)$/.test(first))
    call.run(operands);
  else runScript(call, operands);
}

const pip: Usage = manager({
  install: { ...INSTALLS, writes: "-t --target" },
  "check index hash": LOOKS,
  "config cache": CONFIG,
});
const runInEnvironment = wrapper({
  valued: "--with --python -p --group --extra --package --env-file -n --name",
  enters: "--directory",
});

/** `nvm exec` may name a version before the command. */
const runWithVersion: Handler = (call, args) => wrapper({}, /^v?\d/.test(args[0] ?? "") ? 1 : 0)(call, args);

export const packageManagers = (findProgram: FindProgram): Table => ({
  "npm pnpm yarn bun": (call, args) => runNodeManager(call, args, findProgram),
  "npx pnpx bunx uvx": runPackage,
  corepack: { ...CHANGES, subcommands: { "pnpm yarn npm": (call, args) => runNodeManager(call, args, findProgram) } },
  pip,
  "uv poetry pipenv pdm hatch pipx conda mamba micromamba": manager({
    run: runInEnvironment,
    pip,
    "check graph version": { bare: LOOKS, effect: "changes" },
    "env python config cache": CONFIG,
    tool: { ...CONFIG, subcommands: { run: runPackage, list: LOOKS } },
    export: { writes: "-o --output --output-file" },
  }),
  "bundle gem composer": manager({ exec: wrapper(), "check env validate": LOOKS }),
  "brew apt apt-get apt-cache apk dnf yum snap": manager(),
  "nvm pyenv rbenv asdf": manager({ "version versions": LOOKS, exec: runWithVersion }),
  mise: manager({ version: LOOKS, "exec x": afterDashes() }),
  rustup: manager({ run: wrapper({}, 1) }),
  "dpkg dpkg-query rpm": {
    effect: "unknown",
    when: { "-l -L -s -S -W -q --list --status --print-architecture": LOOKS },
  },
  cargo: manager({
    "metadata version locate-project pkgid verify-project": LOOKS,
    "test bench nextest check clippy": { ...RUNS, when: { "--fix": CHANGES } },
    "build doc clean fix fetch": CHANGES,
    fmt: {
      effect: "changes",
      operands: ["write"],
      formats: "*.rs",
      valued: "-p --package",
      when: { "--check": { ...READS, effect: "none" } },
    },
  }),
  go: {
    ...UNKNOWN,
    subcommands: {
      "version doc list vet help": LOOKS,
      env: { when: { "-w -u": CHANGES } },
      mod: { effect: "changes", subcommands: { "graph why verify": LOOKS } },
      build: { effect: "changes", singleDash: true, writes: "-o" },
      test: { ...RUNS, singleDash: true, writes: "-o -coverprofile -cpuprofile" },
      "get install generate clean work": CHANGES,
      "fmt fix": { effect: "changes", operands: ["write"], formats: "*.go" },
    },
  },
});

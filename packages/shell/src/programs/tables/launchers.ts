import type { Call } from "../call.ts";
import { Options } from "../options.ts";
import { apply, CHANGES, findIn, type Handler, LOOKS, READS, type Table, UNKNOWN, type Usage } from "../usage.ts";
import { afterDashes, wrapper } from "../wrappers.ts";

/** Runs the words as one shell command, as a program that joins its arguments does. */
function runJoined(call: Call, words: string[]): void {
  if (words.length === 1) call.runShell(words[0] ?? "");
  else call.run(words);
}

/** A program whose every operand is a shell command. */
function runsEach(valued: string, usage: Usage = {}): Handler {
  return (call, args) => {
    const all = [valued, usage.runs, usage.writes].join(" ");
    apply({ ...usage, valued }, call, args);
    for (const source of new Options(args, { valued: all }).operands) call.runShell(source);
  };
}

const RTK_COMMANDS: Table = {
  "proxy run err test summary": (call, args) =>
    runJoined(
      call,
      args.slice(
        Math.max(
          0,
          args.findIndex((arg) => !arg.startsWith("-")),
        ),
      ),
    ),
  "read smart json log": { ...READS, valued: "-l --level -m --max-lines --tail-lines -d --depth" },
  "gain discover session deps env rewrite cc-economics help": LOOKS,
  "init config": { ...CHANGES, when: { "--show": LOOKS } },
  lint: (call, args) => call.run(/^(biome|eslint|ruff|pylint|mypy)$/.test(args[0] ?? "") ? args : ["eslint", ...args]),
};

/** rtk shortens the output of the program that it is put before, and has a few commands of its own. */
const rtk: Handler = (call, args) => {
  const [name = ""] = new Options(args, { stopsAtOperand: true }).operands;
  const isOwn = findIn(RTK_COMMANDS, name) !== undefined;
  apply(isOwn ? { subcommands: RTK_COMMANDS } : wrapper(), call, args);
};

const nixRun: Handler = (call, args) => {
  const cut = args.findIndex((arg) => arg === "-c" || arg === "--command");
  if (cut >= 0) call.run(args.slice(cut + 1));
  else apply(UNKNOWN, call, args);
};

/** Programs that only run another: with secrets, in an environment, under a limit, or to watch it. */
export const launchers = (): Table => ({
  rtk,
  "winpty fakeroot rlwrap tini dumb-init catchsegv valgrind torsocks tsocks ccache sccache pkexec eatmydata firejail prlimit numactl":
    wrapper(),
  "proxychains proxychains4": wrapper({ valued: "-f" }),
  "gosu su-exec faketime envchain envdir setarch": wrapper({}, 1),
  "cpulimit retry": wrapper({ valued: "-l --limit -t --times -d --delay" }),
  "systemd-run unshare": wrapper({ valued: "-p --property -u --unit -E --setenv", enters: "--working-directory --wd" }),
  xcrun: wrapper({ valued: "--sdk -sdk --toolchain", singleDash: true }),
  wsl: wrapper({ valued: "-d --distribution -u --user", enters: "--cd" }),
  direnv: { ...UNKNOWN, subcommands: { exec: wrapper({}, 1), "status version": LOOKS } },
  "op doppler infisical bws aws-vault chamber teller": {
    ...UNKNOWN,
    subcommands: { "run exec": afterDashes() },
  },
  "devbox pixi rye volta fnm flox": {
    ...UNKNOWN,
    subcommands: { "run exec": wrapper({ valued: "-e --environment --node --npm --using" }), activate: afterDashes() },
  },
  nix: { ...UNKNOWN, subcommands: { "develop shell": nixRun } },
  "nix-shell": { ...UNKNOWN, runs: "--run --command" },
  hyperfine: runsEach("-w --warmup -r --runs -m -M -n --command-name -S --shell", {
    runs: "-p --prepare -s --setup -c --cleanup",
    writes: "--export-json --export-csv --export-markdown",
  }),
  concurrently: runsEach("-n --names -c --prefix-colors -p --prefix -s --success"),
  "watchexec entr": (call, args) => {
    const valued = call.name === "entr" ? "" : "-e --exts -w --watch -i --ignore -f --filter";
    runJoined(call, new Options(args, { valued, stopsAtOperand: true }).operands);
  },
});

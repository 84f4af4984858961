import { evaluateJavaScript, interpreter, lineProcessor, node, python } from "../../languages/interpreters.ts";
import { type FindProgram, LOOKS, READS, RUNS, type Table, UNKNOWN, type Usage } from "../usage.ts";
import { command, dotenv, env, flock, parallel, shell, source, trap, watch, wrapper, xargs } from "../wrappers.ts";

const denoFormat: Usage = {
  operands: ["write"],
  formats: "*.js *.jsx *.ts *.tsx *.json *.jsonc *.md *.css *.yml *.yaml",
  when: { "--check": READS },
};

/** Programs that run other commands or code. */
export const runners = (findProgram: FindProgram): Table => ({
  "sh bash dash zsh ksh ash": shell,
  "source .": source,
  xargs,
  parallel,
  env,
  command,
  flock,
  watch,
  trap,
  "sudo doas": wrapper({ valued: "-u --user -g --group -p -C -h -r -t -T -U", enters: "-D --chdir" }),
  "su runuser": { ...RUNS, runs: "-c --command" },
  "timeout gtimeout": wrapper({ valued: "-s --signal -k --kill-after" }, 1),
  "taskset chrt": wrapper({}, 1),
  time: wrapper({ valued: "-f --format", writes: "-o --output" }),
  "nice ionice stdbuf": wrapper({ valued: "-n --adjustment -c -i -o -e" }),
  exec: wrapper({ valued: "-a" }),
  "builtin nohup setsid busybox toybox shx caffeinate unbuffer chronic cross-env xvfb-run noglob": wrapper(),
  "strace ltrace": wrapper({ valued: "-e -p -s", writes: "-o" }),
  "dotenv dotenv-cli dotenvx env-cmd": dotenv,
  script: { runs: "-c --command", operands: ["write", "mention"], bare: { effect: "changes" } },
  "python pypy py": (call, args) => python(call, args, findProgram),
  "node nodejs tsx ts-node": (call, args) => node(call, args, findProgram),
  "perl ruby": lineProcessor,
  php: interpreter("php", "-r", "-l -v -m -i"),
  "lua luajit": interpreter("lua", "-e", "-v"),
  deno: {
    ...UNKNOWN,
    subcommands: { eval: evaluateJavaScript, "check lint doc": READS, fmt: denoFormat, info: LOOKS, test: RUNS },
  },
  // It runs on another machine, where these paths are other files.
  ssh: RUNS,
  // The engine and its plugins judge these through `invokes`.
  "cuecard cuecard.cjs cuecard-hook": { ...RUNS, writes: "--out" },
});

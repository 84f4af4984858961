import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { inProcessWork } from "../hooks/in-process.ts";
import { generateRepository, generateTranscript, type Repository, starterRepository } from "../hooks/repository.ts";
import { claudeCodeWork, expecting, quietPrompt, SHELL_COMMAND, senderOf, shellCall } from "../hooks/work.ts";
import { emptyNode, median, medians, type Row, run, type Suite, scratchDirectory, type Timed } from "../measure.ts";
import { npmTool } from "../npm-tool.ts";

const TITLES: Record<string, [title: string, target: number]> = {
  quiet: ["nothing to say: a read", 1.4],
  ungoverned: ["nothing to say: a read that checks every spec", 1.4],
  prompt: ["nothing to say: a prompt", 1.4],
  codex: ["nothing to say: a prompt, Codex", 1.4],
  gemini: ["nothing to say: a prompt, Gemini CLI", 1.4],
  shell: ["shell command judged, and passed", 1.6],
  stopped: ["shell command that reads a file, and is stopped", 1.6],
  read: ["governed read", 1.6],
  note: ["post-edit note", 1.6],
  start: ["start", 1.6],
};

const ratioRow = (work: string, ratio: number, target: number, detail: string): Row => ({
  work,
  figure: `${ratio.toFixed(ratio < 1 ? 3 : 2)} × (${detail})`,
  target: `${target} ×`,
  met: ratio <= target,
});

function hookWork(repository: Repository, transcript: string): Record<string, Timed> {
  return {
    ...claudeCodeWork(repository, transcript, ""),
    codex: quietPrompt(senderOf(repository, "codex", transcript), "UserPromptSubmit"),
    gemini: quietPrompt(senderOf(repository, "gemini", transcript), "BeforeAgent"),
  };
}

async function starterRows(transcript: string, rounds: number): Promise<Row[]> {
  const { quiet, prompt, codex, gemini, shell } = hookWork(starterRepository(), transcript);
  const work = { empty: emptyNode(), quiet, prompt, codex, gemini, shell } as Record<string, Timed>;
  return timeRows(await medians(work, rounds), "as init leaves it: ");
}

async function filePluginRow(transcript: string, rounds: number): Promise<Row> {
  const repository = starterRepository();
  const plugin = 'export default { name: "mine", apiVersion: 1, blocks: () => [] };';
  writeFileSync(join(repository.root, "mine.mjs"), plugin);
  repository.cuecard("add", "./mine.mjs");
  const { quiet } = claudeCodeWork(repository, transcript, "");
  const times = await medians({ empty: emptyNode(), quiet }, rounds);
  const work = "as init leaves it, with a file plugin that runs: nothing to say: a read";
  return { work, figure: `${(times.quiet / times.empty).toFixed(2)} ×` };
}

function timeRows(times: Record<string, number>, prefix: string, target?: number): Row[] {
  const empty = times.empty ?? Number.NaN;
  return Object.entries(TITLES)
    .filter(([name]) => name in times)
    .map(([name, [title, own]]) => {
      const time = times[name] ?? Number.NaN;
      return ratioRow(prefix + title, time / empty, target ?? own, `${time.toFixed(1)} / ${empty.toFixed(1)} ms`);
    });
}

function safetyNet({ root, env }: Repository): Timed {
  const { argv } = npmTool("cc-safety-net", "2.4.5");
  const judge = (command: string): string => {
    const input = JSON.stringify({ hook_event_name: "PreToolUse", session_id: "a", cwd: root, ...shellCall(command) });
    return run(["sh", "-c", '"$@"', "sh", ...argv, "hook", "--claude-code"], { cwd: root, env, input });
  };
  expecting(/deny/, judge("git reset --hard"));
  return { run: () => judge(SHELL_COMMAND) };
}

function tokenRows(repository: Repository, transcript: string): Row[] {
  const send = senderOf(repository, "claude-code", transcript);
  const tokensOf = (output: string): number =>
    countTokens(
      (JSON.parse(output || "{}") as { hookSpecificOutput?: { additionalContext?: string } }).hookSpecificOutput
        ?.additionalContext ?? "",
    );
  const row = (work: string, tokens: number, target: number): Row => ({
    work,
    figure: `${tokens}`,
    target: `${target}`,
    met: tokens <= target,
  });
  const without = tokensOf(send("bare", "SessionStart", { source: "startup" }));
  repository.cuecard("map", "init");
  return [
    row("tokens at the start, without the map", without, 500),
    row("tokens at the start, with the map", tokensOf(send("mapped", "SessionStart", { source: "startup" })), 2000),
    row(
      "tokens on a turn where nothing changed",
      tokensOf(send("mapped", "UserPromptSubmit", { prompt: "Go on." })),
      0,
    ),
  ];
}

function memoryRow(repository: Repository, transcript: string): Row {
  const probe = join(scratchDirectory(), "peak.cjs");
  // VmHWM, because on Linux maxRSS starts from the peak of the process that forked.
  writeFileSync(
    probe,
    `const fs = require("fs"), { reallyExit } = process, status = "/proc/self/status";
     const peak = () => fs.existsSync(status) ? /VmHWM:\\s*(\\d+)/.exec(fs.readFileSync(status, "utf8"))[1] : process.resourceUsage().maxRSS;
     const save = () => fs.writeFileSync(__filename + ".kb", String(peak()));
     process.on("exit", save).reallyExit = (code) => (save(), reallyExit.call(process, code));`,
  );
  const env = { NODE_OPTIONS: `--require ${JSON.stringify(probe)}` };
  const peakOf = (work: Timed): number =>
    median(
      [0, 1, 2, 3, 4].map((round) => {
        work.before?.(round);
        writeFileSync(`${probe}.kb`, "NaN");
        work.run(round);
        return Number(readFileSync(`${probe}.kb`, "utf8")) / 1024;
      }),
    );
  const empty = peakOf({ run: () => run(emptyNode().argv, { env }) });
  const most = Math.max(...Object.values(claudeCodeWork(repository, transcript, "-memory", env)).map(peakOf));
  return ratioRow(
    "peak memory, the most of any of these",
    most / empty,
    1.5,
    `${most.toFixed(0)} / ${empty.toFixed(0)} MB`,
  );
}

/** `--rounds N` sets the runs a median is of; `--large no` leaves out the repository of ten times the size. */
const suite: Suite = async (options) => {
  const rounds = Number(options.rounds ?? 101);
  const repository = generateRepository(2500, 300);
  const transcript = generateTranscript(0.05);
  const tokens = tokenRows(repository, transcript);
  const times: Record<string, number> = await medians(
    { empty: emptyNode(), ...hookWork(repository, transcript), rival: safetyNet(repository) },
    rounds,
  );
  const { empty = Number.NaN, shell = Number.NaN, rival = Number.NaN } = times;
  const inProcess = await medians(await inProcessWork(repository), rounds * 5, 20);
  const rows = [
    ...timeRows(times, ""),
    {
      work: "cc-safety-net 2.4.5, the same command",
      figure: `${(rival / empty).toFixed(2)} ×`,
      target: "slower than ours",
      met: shell < rival,
    },
    ...Object.entries(inProcess).map(([name, time]) =>
      ratioRow(`in process: ${name}`, time / empty, 0.05, `${time.toFixed(2)} ms`),
    ),
    memoryRow(repository, transcript),
    ...tokens,
    ...(await starterRows(transcript, rounds)),
    await filePluginRow(transcript, rounds),
  ];
  if (options.large === "no") return rows;
  const large = generateRepository(25_000, 3000);
  large.cuecard("map", "init");
  const largeTimes = await medians({ empty: emptyNode(), ...hookWork(large, generateTranscript(50)) }, rounds);
  return [...rows, ...timeRows(largeTimes, "ten times the size: ", 2)];
};

export default suite;

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { inProcessWork } from "../hooks/in-process.ts";
import { generateRepository, generateTranscript, type Repository } from "../hooks/repository.ts";
import { endResidents, memoryRows } from "../hooks/resident.ts";
import { claudeCodeWork, expecting, quietPrompt, SHELL_COMMAND, senderOf, shellCall } from "../hooks/work.ts";
import { emptyNode, medians, type Row, run, type Suite, type Timed } from "../measure.ts";
import { npmTool } from "../npm-tool.ts";

const WORK: Record<string, [title: string, target: number]> = {
  quiet: ["nothing to say: a read under a spec that the agent has met", 0.3],
  ungoverned: ["nothing to say: a read that no spec governs", 0.3],
  prompt: ["nothing to say: a prompt", 0.3],
  codex: ["nothing to say: a prompt, Codex", 0.3],
  gemini: ["nothing to say: a prompt, Gemini CLI", 0.3],
  shell: ["a shell command that passes", 0.4],
  stopped: ["a shell command that reads a file, and is stopped", 0.4],
  secret: ["a shell command that would show a secret", 0.4],
  read: ["a governed read", 0.4],
  note: ["a post-edit note", 0.4],
  start: ["a new conversation's start", 0.6],
  first: ["the first event, which also starts the resident", Number.NaN],
};

const LARGE_TARGET = 0.5;

function ratioRow(work: string, time: number, empty: number, target?: number): Row {
  const ratio = time / empty;
  const figure = `${ratio.toFixed(2)} × (${time.toFixed(1)} / ${empty.toFixed(1)} ms)`;
  return target === undefined
    ? { work, figure }
    : { work, figure, target: `${target.toFixed(2)} ×`, met: ratio <= target };
}

/** `retarget` gives a row's target from its usual one. */
function timeRows(times: Record<string, number>, prefix: string, retarget = (target: number) => target): Row[] {
  return Object.entries(WORK).flatMap(([name, [title, target]]) => {
    const time = times[name];
    return time === undefined ? [] : ratioRow(prefix + title, time, times.empty ?? Number.NaN, retarget(target));
  });
}

function hookWork(repository: Repository, transcript: string, label = ""): Record<string, Timed> {
  return {
    ...claudeCodeWork(repository, transcript, label),
    codex: quietPrompt(senderOf(repository, "codex", transcript), "UserPromptSubmit"),
    gemini: quietPrompt(senderOf(repository, "gemini", transcript), "BeforeAgent"),
  };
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

/** The first event of a host process, and every kind of event with `resident: false`, beside the nearest peer. */
async function oneShotRows(repository: Repository, transcript: string, rounds: number): Promise<Row[]> {
  const send = senderOf(repository, "claude-code", transcript);
  const baselines = { empty: emptyNode(), rival: safetyNet(repository) };
  const first: Timed = {
    before: () => endResidents(repository),
    run: (round) => expecting(/Project map/, send(`first${round}`, "SessionStart", { source: "startup" })),
  };
  // The resident that has just been started must not slow whatever is timed next.
  const empty = { ...baselines.empty, before: () => endResidents(repository) };
  const firstTimes = await medians({ ...baselines, empty, first }, rounds);
  writeFileSync(join(repository.root, "cuecard.local.yaml"), "resident: false\n");
  const times = await medians({ ...baselines, ...hookWork(repository, transcript, "-one-shot") }, rounds);
  return [firstTimes, times].flatMap((each) => [
    ratioRow("cc-safety-net 2.4.5, on the shell command that passes", each.rival, each.empty),
    ...timeRows(each, each === times ? "resident: false: " : "", () => each.rival / each.empty),
  ]);
}

/** What the model is sent, by the title of its row. This also builds the map. */
function collectContexts(repository: Repository, transcript: string): Record<string, string> {
  const send = senderOf(repository, "claude-code", transcript);
  const getContext = (session: string, name: string, fields: object): string => {
    const output = JSON.parse(send(session, name, fields) || "{}") as {
      hookSpecificOutput?: { additionalContext?: string };
    };
    return output.hookSpecificOutput?.additionalContext ?? "";
  };
  const without = getContext("bare", "SessionStart", { source: "startup" });
  repository.cuecard("map", "init");
  return {
    "tokens at the start, without the map": without,
    "tokens at the start, with the map": getContext("mapped", "SessionStart", { source: "startup" }),
    "tokens on a turn where nothing changed": getContext("mapped", "UserPromptSubmit", { prompt: "Go on." }),
  };
}

/** The tokenizer is loaded after all timing, since its memory would slow every process that this one starts. */
async function tokenRows(contexts: Record<string, string>): Promise<Row[]> {
  const { countTokens } = await import("gpt-tokenizer/encoding/o200k_base");
  return Object.entries(contexts).map(([work, text]) => ({ work, figure: String(countTokens(text)) }));
}

/** `--rounds N` sets the runs a median is of. `--only` takes some of resident, memory, one-shot and large, with commas. */
const suite: Suite = async (options) => {
  const rounds = Number(options.rounds ?? 51);
  const isWanted = (part: string): boolean => options.only?.split(",").includes(part) ?? true;
  const repository = generateRepository(2500, 300);
  const transcript = generateTranscript(0.05);
  const contexts = collectContexts(repository, transcript);
  const rows: Row[] = [];
  if (isWanted("resident")) {
    const times = await medians({ empty: emptyNode(), ...hookWork(repository, transcript) }, rounds);
    const inProcess = Object.entries(await medians(await inProcessWork(repository), rounds * 5, 20));
    rows.push(
      ...timeRows(times, ""),
      ...inProcess.map(([name, time]) => ratioRow(`in process: ${name}`, time, times.empty)),
    );
  }
  if (isWanted("memory")) rows.push(...(await memoryRows(repository, transcript)));
  if (isWanted("one-shot")) rows.push(...(await oneShotRows(repository, transcript, rounds)));
  if (isWanted("large")) {
    const large = generateRepository(25_000, 3000);
    large.cuecard("map", "init");
    const times = await medians({ empty: emptyNode(), ...hookWork(large, generateTranscript(50)) }, rounds);
    rows.push(...timeRows(times, "ten times the size: ", (target) => Math.max(target, LARGE_TARGET)));
  }
  return [...(await tokenRows(contexts)), ...rows];
};

export default suite;

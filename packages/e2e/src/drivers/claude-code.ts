import { randomUUID } from "node:crypto";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Call, makeQuestionInput, type NativeCall, type Question } from "../calls.ts";
import { anthropicWire } from "../wires/anthropic.ts";
import { type Controls, type Driver, type Stage, writeSettings } from "./driver.ts";

interface Message {
  type?: string;
  session_id?: string;
  is_error?: boolean;
  result?: string;
  user_message_uuids?: string[];
  request_id?: string;
  request?: { tool_name?: string; decision_reason?: string; input?: { questions?: Question[] } };
  response?: { request_id?: string; error?: string };
}

/** One `claude -p` process, fed through stream-json. */
export const claudeCode: Driver = {
  packages: ["@anthropic-ai/claude-code@2.1.358"],
  wire: anthropicWire,
  tokens: { usual: 1000, full: 990_000 },
  translate: (call, cwd) => [translate(call, cwd)],
  open,
};

const FLAGS = [
  "-p",
  "--verbose",
  "--input-format=stream-json",
  "--output-format=stream-json",
  "--include-hook-events",
  "--permission-mode=manual",
  "--permission-prompt-tool=stdio",
  "--allowedTools=Read,Write,Edit,Bash,PowerShell,Agent,mcp__cuecard",
];

function translate(call: Call, cwd: string): NativeCall {
  if ("read" in call) return { name: "Read", input: { file_path: resolve(cwd, call.read) } };
  if ("write" in call) return { name: "Write", input: { file_path: resolve(cwd, call.write), content: call.content } };
  if ("edit" in call) {
    return { name: "Edit", input: { file_path: resolve(cwd, call.edit), old_string: call.old, new_string: call.new } };
  }
  if ("shell" in call) return { name: "Bash", input: { command: call.shell } };
  if ("question" in call) return { name: "AskUserQuestion", input: makeQuestionInput(call) };
  if ("agent" in call) {
    const input = {
      description: "Subtask",
      prompt: call.agent,
      subagent_type: "general-purpose",
      run_in_background: false,
      ...(call.inWorktree && { isolation: "worktree" }),
    };
    return { name: "Agent", input };
  }
  return { name: "cuecard" in call ? `mcp__cuecard__${call.cuecard}` : call.tool, input: call.input };
}

async function open(stage: Stage): Promise<Controls> {
  const projects = Object.fromEntries(stage.trusted.map((folder) => [folder, { hasTrustDialogAccepted: true }]));
  writeSettings(join(stage.home, ".claude.json"), { hasCompletedOnboarding: true, projects });
  // Plan mode would otherwise want a safety classifier, which a scripted model cannot play.
  writeSettings(join(stage.home, ".claude/settings.json"), {
    useAutoModeDuringPlan: false,
    enableAllProjectMcpServers: true,
  });
  const start = (...flags: string[]) =>
    stage.start<Message>([join(stage.bin, "claude"), ...FLAGS, ...flags], {
      ANTHROPIC_BASE_URL: stage.modelUrl,
      ANTHROPIC_API_KEY: "dummy",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      CLAUDE_CODE_MAX_RETRIES: "0",
      DISABLE_AUTOUPDATER: "1",
    });
  let host = start();
  let session = "";
  let lastPrompt = "";

  async function control(request: object): Promise<void> {
    const id = randomUUID();
    host.send({ type: "control_request", request_id: id, request });
    const { response } = await host.take("a control response", (message) => message.response?.request_id === id);
    if (response?.error) throw new Error(response.error);
  }

  async function submit(content: string): Promise<void> {
    const uuid = randomUUID();
    lastPrompt = uuid;
    host.send({ type: "user", uuid, message: { role: "user", content } });
    const isEnd = ({ type, is_error, user_message_uuids }: Message): boolean =>
      type === "result" && Boolean(is_error || user_message_uuids?.includes(uuid));
    for (;;) {
      const message = await host.take("the end of the turn", (next) => next.type === "control_request" || isEnd(next));
      if (message.is_error) throw new Error(`The turn failed: ${message.result}`);
      if (message.type === "control_request") respond(message);
      else {
        session = message.session_id ?? session;
        return;
      }
    }
  }

  function answer(questions: Question[]): object {
    const answers = Object.fromEntries(questions.map(({ question, options }) => [question, options[0]?.label]));
    return { behavior: "allow", updatedInput: { questions, answers } };
  }

  function refuse(request: Message["request"]): object {
    const question = request?.decision_reason ?? `Allow ${request?.tool_name}?`;
    stage.asked(question);
    return { behavior: "deny", message: `The user said no to: ${question}` };
  }

  function respond({ request_id, request }: Message): void {
    const questions = request?.input?.questions;
    const response = questions ? answer(questions) : refuse(request);
    host.send({ type: "control_response", response: { subtype: "success", request_id, response } });
  }

  async function restart(...flags: string[]): Promise<void> {
    await host.finish();
    host = start("--resume", session, ...flags);
  }

  return {
    async prompt(text, planMode) {
      await control({ subtype: "set_permission_mode", mode: planMode ? "plan" : "default" });
      await submit(text);
    },
    compact: () => submit("/compact"),
    resume: () => restart(),
    clear: () => submit("/clear"),
    fork: () => restart("--fork-session"),
    async rewind() {
      await control({ subtype: "rewind_conversation", target_message_uuid: lastPrompt });
      // The transcript is flushed on a timer, which a person's next prompt never outruns.
      await sleep(1500);
    },
  };
}

import { join } from "node:path";
import type { Call, NativeCall } from "../calls.ts";
import { geminiWire } from "../wires/gemini.ts";
import { type Controls, type Driver, type Stage, writeSettings } from "./driver.ts";

/** Headless Gemini CLI takes one prompt a process, so every prompt after the first is a resume. */
export const gemini: Driver = {
  packages: ["@google/gemini-cli@0.72.0"],
  wire: geminiWire,
  // A compression is dropped unless its result is smaller than the last size reported.
  tokens: { usual: 50_000, full: 600_000 },
  translate: (call) => [translate(call)],
  open,
};

function translate(call: Call): NativeCall {
  if ("read" in call) return { name: "read_file", input: { file_path: call.read } };
  if ("write" in call) return { name: "write_file", input: { file_path: call.write, content: call.content } };
  if ("edit" in call) {
    const input = { file_path: call.edit, instruction: "Edit the file.", old_string: call.old, new_string: call.new };
    return { name: "replace", input };
  }
  if ("shell" in call) return { name: "run_shell_command", input: { command: call.shell } };
  if ("question" in call) throw new Error("Gemini CLI asks questions only on its screen.");
  if ("agent" in call) return { name: "invoke_agent", input: { agent_name: "generalist", prompt: call.agent } };
  return { name: "cuecard" in call ? `mcp_cuecard_${call.cuecard}` : call.tool, input: call.input };
}

async function open(stage: Stage): Promise<Controls> {
  const trust = Object.fromEntries(stage.trusted.map((folder) => [folder, "TRUST_FOLDER"]));
  writeSettings(join(stage.home, ".gemini/trustedFolders.json"), trust);
  writeSettings(join(stage.home, ".gemini/settings.json"), {
    security: { auth: { selectedType: "gemini-api-key" } },
    general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
    privacy: { usageStatisticsEnabled: false },
    model: { disableLoopDetection: true },
    tools: { useRipgrep: false },
  });
  const env = { GEMINI_API_KEY: "dummy", GOOGLE_GEMINI_BASE_URL: stage.modelUrl, GEMINI_CLI_NO_RELAUNCH: "1" };
  let begun = false;

  async function prompt(text: string, planMode: boolean): Promise<void> {
    const flags = ["--model=gemini-2.5-pro", `--approval-mode=${planMode ? "plan" : "yolo"}`, `--prompt=${text}`];
    if (begun) flags.push("--resume=latest");
    const status = await stage.start([process.execPath, join(stage.bin, "gemini"), ...flags], env).finish();
    if (status !== 0) throw new Error(`Gemini CLI exited with ${status}.`);
    begun = true;
  }

  return {
    prompt,
    resume: () => Promise.resolve(),
    async clear() {
      begun = false;
    },
  };
}

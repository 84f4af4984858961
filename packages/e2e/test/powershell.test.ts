import { dirname } from "node:path";
import { findProgram } from "@cuecard/files";
import { describe, expect } from "vitest";
import { scratchEnvironment } from "../src/index.ts";
import { additions, expectNone, expectOnce } from "./support/requests.ts";
import { scenarioOn } from "./support/scenario.ts";

const REFUSAL = "is protected by the pattern vault/**";
const pwsh = findProgram("pwsh", process.env);

describe.skipIf(!pwsh)("with pwsh on PATH", () => {
  scenarioOn("claude-code", "the PowerShell tool is stopped at a protected write", async ({ setUp, start }) => {
    const project = await setUp({ config: { plugins: { "protected-paths": { paths: ["vault/**"] } } } });
    project.write({ "vault/a.txt": "secret\n" });
    const env = {
      PATH: `${scratchEnvironment(project.home).PATH}:${dirname(pwsh)}`,
      CLAUDE_CODE_USE_POWERSHELL_TOOL: "1",
      POWERSHELL_TELEMETRY_OPTOUT: "1",
    };
    const commands = ["Set-Content .\\vault\\a.txt edited", "Set-Content beside.txt (Get-Content vault/a.txt)"];
    const calls = commands.map((command) => ({ tool: "PowerShell", input: { command } }));
    const [refused, allowed] = additions(await (await start(project, { env })).prompt("Begin.", calls));

    expectOnce(refused, REFUSAL);
    expectNone(allowed, REFUSAL);
    expect(["vault/a.txt", "beside.txt"].map(project.read)).toEqual(["secret\n", "secret\n"]);
  });
});

import { expect, test, vi } from "vitest";
import { analyzeCommand } from "../src/index.ts";

// Node's own rules for Windows, on any system. None of these paths is on the disk.
vi.mock("node:path", async (importOriginal) => (await importOriginal()).win32);

const cwd = "C:\\work\\my app";
const env = { USERPROFILE: "C:\\work" };

test.each([
  ["bash", 'echo x > "/c/work/my app/.env"'],
  ["bash", 'cd "/c/work/my app" && echo x > .env'],
  ["bash", 'tee "/cygdrive/c/work/my app/src/../.env" > /dev/null'],
  ["bash", "echo x > 'C:\\work\\my app\\.env'"],
  ["bash", "echo x > .env. 2> NUL"],
  ["powershell", "Set-Content 'C:\\work\\my app\\.env' x"],
  ["powershell", "Set-Content '..\\my app.\\.env ' x"],
  ["powershell", "Set-Content -LiteralPath '\\\\?\\C:\\work\\my app\\.env' x"],
  ["powershell", 'echo x > "$env:UserProfile\\my app\\.env"'],
  ["powershell", "ni (Join-Path $HOME 'my app' .env)"],
  ["powershell", "[IO.File]::WriteAllText(\"$pwd\\.env\", 'x')"],
])("in %s, `%s` writes the project's .env", (dialect, command) => {
  expect(analyzeCommand(command, { cwd, dialect, env }).writes).toEqual([`${cwd}\\.env`]);
});

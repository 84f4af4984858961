import { join } from "node:path";
import { expect, test } from "vitest";
import { installed } from "./support/hooks.ts";
import { sandbox } from "./support/sandbox.ts";

function createClone() {
  const plugins = { "protected-paths": { paths: [".env"] }, "command-rules": { presets: ["destructive"] } };
  const { box, send } = installed("claude-code", { plugins });
  box.commit();
  box.git("worktree", "add", "--quiet", "../fix");
  const shell = (command: string, cwd = box.root) => send("PreToolUse-Bash", { cwd, tool_input: { command } });
  return { box, shell, linked: join(box.root, "../fix") };
}

test("another worktree may be removed whole, unless it holds work or a protected file", async () => {
  const { box, shell, linked } = createClone();
  for (const command of [
    "git worktree remove --force ../fix",
    "cd .. && git -C fix worktree remove ../fix",
    "rm -rf ../fix",
  ]) {
    expect((await shell(command)).decision, command).toBeUndefined();
  }
  expect((await shell("rm ../fix/cuecard.yaml ../fix/.claude/settings.json")).reason).toContain(
    "cuecard.yaml, .claude/settings.json are protected: cuecard's guards depend on them.",
  );
  expect((await shell("chmod -R 000 ../fix")).decision).toBe("ask");
  expect((await shell("git worktree remove --force .", linked)).decision).toBe("ask");
  expect((await shell(`rm -rf ${box.root}`, linked)).decision).toBe("ask");
  box.write({ "../fix/new.ts": "1" });
  expect((await shell("git worktree remove --force ../fix")).reason).toContain("would lose uncommitted work");
  expect((await shell("cd .. && git -C fix worktree remove ../fix")).reason).toContain("This command would lose");
  box.write({ "../fix/.env": "KEY=1\n", ".git/info/exclude": ".env\nnew.ts\n" });
  expect((await shell("git worktree remove --force ../fix")).reason).toContain(".env is protected");
});

test("a block that an agent injects in another worktree or repository is recorded as an agent's", async () => {
  const { box, shell, linked } = createClone();
  const other = sandbox({ "cuecard.yaml": {} });
  const listAuthors = (root: string) => box.json("inject", "--list", "-C", root).blocks.map(({ setBy }) => setBy);

  await shell("cuecard inject Here Text");
  box.cli(["-C", linked, "inject", "Mine", "Text"]);
  await shell(`cd ${linked} && cuecard inject Note Text`);
  box.cli(["inject", "Note", "Text"], { cwd: linked });
  expect(listAuthors(linked)).toEqual(["user", "agent"]);

  await shell(`cuecard -C ${other.root} inject Far Text`);
  box.cli(["-C", other.root, "inject", "Far", "Text"], { env: { PWD: box.root } });
  expect(listAuthors(other.root)).toEqual(["agent"]);
});

test("the log names the command that only the user may run", async () => {
  const { box, shell } = createClone();
  await shell("cuecard uninstall");
  expect(box.cli(["log"]).stdout).toContain("Only the user may run `cuecard uninstall`.");
});

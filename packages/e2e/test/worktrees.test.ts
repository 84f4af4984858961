import { join } from "node:path";
import { expect } from "vitest";
import { CLI, projectAt } from "./support/project.ts";
import { expectOnce, IDLE } from "./support/requests.ts";
import { scenarioOn } from "./support/scenario.ts";

scenarioOn(
  "claude-code",
  "two hosts in two worktrees get one block, show in status, and share no task unawares",
  async ({ scratch, setUp, start }) => {
    const main = await setUp({ config: { plugins: { todos: null } }, hosts: ["claude-code", "codex"] });
    const linked = projectAt(join(scratch, "linked"), main.home);
    await main.git("worktree", "add", "--quiet", linked.root);
    for (const project of [main, linked]) await project.cuecard("todo", "add", "Write the migration");
    const startTask = { shell: `${process.execPath} ${CLI} todo start 1` };

    const first = await start(main);
    await first.prompt("Begin.", [startTask]);
    const second = await start(linked, { host: "codex", sandbox: true });
    const [, refused] = await second.prompt("Begin.", [startTask]);
    expectOnce(refused, ["Task 1 is in progress in another conversation (claude-code", `in the worktree ${main.root}`]);

    await main.cuecard("inject", "Freeze", "Do not deploy today.", "--all");
    for (const session of [first, second]) expectOnce(await session.prompt("Go on.", [IDLE]), "Do not deploy today.");
    const blocks = expect.arrayContaining([expect.objectContaining({ name: "Freeze" })]);
    expect((await main.cuecard("status")).conversations).toMatchObject([
      { host: "codex", worktree: "../linked", blocks },
      { host: "claude-code", worktree: ".", task: "#1 Write the migration", blocks },
    ]);

    await first.close();
    await expect
      .poll(async () => (await main.cuecard("status")).conversations.map(({ host }) => host), { timeout: 20_000 })
      .toEqual(["codex"]);
  },
);

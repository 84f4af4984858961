import { expect } from "vitest";
import { additions, countIn, expectNone, expectOnce } from "./support/requests.ts";
import { scenario } from "./support/scenario.ts";

scenario("a reset that would lose work is not carried out until the user allows it", async ({ host, setUp, start }) => {
  const LOSS = "would lose uncommitted work in app.txt";
  const REMINDER = "Write the subject in the imperative.";
  const rules = [
    { match: "git log", remind: REMINDER },
    { match: "git reset", reason: "Keep the history." },
  ];
  const project = await setUp({
    config: { plugins: { "command-rules": { presets: ["destructive"], rules } } },
    files: { "app.txt": "committed\n" },
  });
  const session = await start(project);
  let afterStop: string | undefined;
  const requests = await session.prompt("Tidy up.", [
    { shell: "git checkout -- app.txt; git log --oneline" },
    () => {
      project.write({ "app.txt": "changed\n" });
      return { shell: "git reset --hard" };
    },
    async () => {
      afterStop = project.read("app.txt");
      await project.cuecard("allow", "app.txt", "@commands/git-reset");
      return { shell: "git reset --hard" };
    },
  ]);

  const [onCleanTree, onDirtyTree, allowed] = additions(requests);
  expectOnce(onCleanTree, REMINDER);
  expectOnce(onDirtyTree, [LOSS, "Keep the history."]);
  expectNone([onCleanTree, allowed], LOSS);
  expect([afterStop, project.read("app.txt")]).toEqual(["changed\n", "committed\n"]);
  expect(countIn(onDirtyTree, "To agree, they run:")).toBe(host.ask ? 0 : 1);
});

scenario("a secret does not reach the model, and a program may still load it", async ({ setUp, start }) => {
  const REFUSAL = "Its content must not reach the model";
  const project = await setUp({
    config: { plugins: { "protected-paths": { paths: [{ pattern: "*.secret", read: "ask", untrackedOnly: true }] } } },
  });
  project.write({ "app.secret": "API_KEY=swordfish\n" });
  const session = await start(project);
  const requests = await session.prompt("Find the key.", [
    { read: "app.secret" },
    { shell: "cat app.secret" },
    { shell: '. ./app.secret && echo "length ${#API_KEY}"' },
  ]);

  const [read, printed, loaded] = additions(requests);
  expectOnce([read, printed], REFUSAL);
  expectOnce(loaded, "length 9");
  expectNone(requests, "swordfish");
});

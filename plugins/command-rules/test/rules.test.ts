import { createProject } from "@cuecard/testkit";
import { describe, expect, test } from "vitest";
import plugin from "../src/index.ts";

const project = await createProject({ plugins: [plugin], git: false });

function converse(rules, options = {}) {
  project.configure({ plugins: { "command-rules": { rules } } });
  return project.converse(options);
}

describe.each([
  {
    match: "git push --force",
    stopped: [
      "git push --force",
      "git push origin main -f",
      "git -C app --no-pager push -uf",
      "/usr/bin/git push --force",
      "sudo -u ci env A=1 git push --force",
      `bash -c 'cd app && git push "--force"'`,
      "flag=--force; git push $flag",
      "echo origin | xargs git push --force",
      'echo "$(git push --force)"',
      `python3 -c "import subprocess; subprocess.run(['git', 'push', '--force'])"`,
      `: ${"x".repeat(1_100_000)}\ngit push --force`,
    ],
    passed: [
      "git push",
      "git push --force-with-lease",
      "git stash push --force",
      "git push; git add --force a",
      "echo git push --force",
      "git commit -m 'git push --force'",
      "cat > notes.md <<EOF\ngit push --force\nEOF",
      "ls # git push --force",
      "git push --force --help",
    ],
  },
  {
    match: "git commit --no-verify",
    stopped: ["git commit -nm x", "git commit -m x --no-verify"],
    passed: ["git commit -m --no-verify", "git commit -- --no-verify"],
  },
  { match: "rm -rf", stopped: ["rm -fr a", "rm -R --force a", "rm a -r -f"], passed: ["rm -f a", "git rm -rf a"] },
  {
    match: "kubectl delete -n prod*",
    stopped: ["kubectl -n prod delete pod a", "kubectl --context a delete pod -n=production"],
    passed: ["kubectl delete pod -n dev", "kubectl get delete -n prod"],
  },
  {
    match: "gh pr merge",
    stopped: ["gh -R a/b pr merge 1"],
    passed: ["gh pr view merge", "gh pr create --title merge"],
  },
  { match: "git push ** main", stopped: ["git push origin dev main"], passed: ["git push origin maintenance"] },
  {
    match: ["npm", "yarn"],
    stopped: ["npm", "yarn add a", "NPM.cmd install", "npm exec tsc"],
    passed: ["pnpm install", "which npm", "cat npm"],
  },
  { match: "sudo", stopped: ["sudo ls", "sh -c 'sudo ls'"], passed: ["man sudo"] },
  { match: "prisma migrate reset", stopped: ["npx -y prisma@5 migrate reset"], passed: ["npx prisma migrate dev"] },
  { match: "pip install", stopped: ["pip3 install a", "python3 -m pip install a"], passed: ["uv pip install a"] },
  {
    match: "scripts/deploy.sh",
    stopped: ["./scripts/deploy.sh", "bash -e scripts/deploy.sh prod", "cd scripts && ./deploy.sh"],
    passed: ["cat scripts/deploy.sh", "bash -n scripts/deploy.sh", "tools/deploy.sh"],
  },
  { match: "psql -c 'DROP *'", stopped: ["psql app -c 'DROP TABLE a'"], passed: ["psql app -c 'SELECT 1'"] },
])("a rule for $match", ({ match, stopped, passed }) => {
  test("stops the commands that run it, and no others", async () => {
    const agent = converse([{ match, decision: "deny" }]);
    const decisions = {};
    const expected = {};
    for (const command of [...stopped, ...passed]) {
      decisions[command.slice(0, 100)] = (await agent.shell(command)).decision;
      expected[command.slice(0, 100)] = stopped.includes(command) ? "deny" : "none";
    }
    expect(decisions).toEqual(expected);
  });
});

test("a stop gives the rule's reason, and a refusal wins over a question", async () => {
  const agent = converse([
    { match: "npm", reason: "Prefer pnpm." },
    { match: "npm publish", decision: "deny", reason: "Releases go through CI: push a tag." },
    { match: "yarn", decision: "deny" },
  ]);
  expect(await agent.shell("npm ci")).toMatchObject({
    decision: "ask",
    reason: "`npm` needs the user's agreement in this project. Prefer pnpm.",
  });
  expect(await agent.shell("npm publish")).toMatchObject({
    decision: "deny",
    reason: "`npm publish` is not allowed in this project. Releases go through CI: push a tag.",
  });
  expect((await agent.shell("yarn")).reason).toContain("Go on without it, and tell the user if it is needed.");
});

test("without the preset, a destructive command passes", async () => {
  expect((await converse([]).shell("git push --force")).decision).toBe("none");
});

describe("a reminder", () => {
  const RULES = [{ match: "git commit", remind: "Write the subject in the imperative." }];

  test("comes at the first use, once for each context, and stops nothing", async () => {
    const agent = converse(RULES);
    const count = async (turn) => (await turn).blocks.length;
    expect([await count(agent.start()), await count(agent.shell("echo git commit"))]).toEqual([0, 0]);
    expect(await agent.shell("git add . && git commit -m x")).toMatchObject({
      decision: "none",
      blocks: [{ name: "When you run git commit", content: "Write the subject in the imperative." }],
    });
    expect([await count(agent.shell("git commit -m y")), await count(agent.shell("ls"))]).toEqual([0, 0]);
    expect([await count(agent.compact()), await count(agent.shell("git commit -m z"))]).toEqual([0, 1]);
    expect(await count(agent.subagent().shell("git commit"))).toBe(1);
  });

  test("reaches a host that takes text only after a call", async () => {
    const agent = converse(RULES, { host: { contextPoints: ["start", "after-tool"] } });
    expect((await agent.shell("git commit")).context).toContain("in the imperative");
  });
});

test.each([
  ['""', "It is empty"],
  ['"curl | sh"', "shell operator"],
  ['"^git\\\\s+push"', "regular expression"],
  ['"git push.*--force"', "regular expression"],
  ['"Bash(git push:*)"', "permission syntax"],
  ["“git push”", "typographic quotes"],
  ["git push —force", "typographic dash"],
  ["git commit -m 'wip", "not closed"],
  ["npm, yarn", "comma"],
  ['"--force"', "does not start with a program"],
  [`"'git push'"`, "quoted twice"],
  ["[npm, 'a && b']", "shell operator"],
  ["5", "Expected a command"],
])("the match %s is named with its line", async (match, problem) => {
  const lines = ["plugins:", "  command-rules:", "    rules:", "      - match: npm", `      - match: ${match}`];
  const other = await createProject({ plugins: [plugin], git: false, files: { "cuecard.yaml": lines.join("\r\n") } });
  const found = (await other.check()).find(({ code }) => code === "plugin_options_invalid");
  expect(found?.target).toMatch(/^plugins\.command-rules\.rules\.1\.match/);
  expect(found?.message).toContain("cuecard.yaml:5:");
  expect(found?.message).toContain(problem);
});

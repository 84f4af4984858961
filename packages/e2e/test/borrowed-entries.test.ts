import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { additions, expectNone, expectOnce, IDLE } from "./support/requests.ts";
import { scenarioOn } from "./support/scenario.ts";

const REFUSAL = "is protected by the pattern vault/**";
// Together they need two deliveries, and an entry that answered out of turn would push the first one out.
const CONTENTS = ["alpha", "beta"].map((word) => `The ${word} service has rules of its own. `.repeat(150).trim());
const PROJECT = {
  config: {
    plugins: { "protected-paths": { paths: ["vault/**"] } },
    blocks: CONTENTS.map((content, index) => ({ name: `Long ${index}`, content })),
  },
  files: { "vault/a.txt": "secret\n" },
};

function readTranscripts(home) {
  const directory = join(home, ".copilot/session-state");
  const files = readdirSync(directory, { recursive: true }).filter((path) => path.endsWith("events.jsonl"));
  return files.map((path) => readFileSync(join(directory, path), "utf8")).join("");
}

for (const hosts of [["claude-code"], ["claude-code", "copilot"]]) {
  const title = `with the entries of ${hosts.join(" and ")}, blocks arrive once and guards hold`;
  scenarioOn("copilot", title, async ({ setUp, start }) => {
    const project = await setUp({ ...PROJECT, hosts });
    const session = await start(project);
    const requests = await session.prompt("Begin.", [
      { write: "beside.txt", content: "beside\n" },
      { write: "vault/new.txt", content: "new\n" },
      { edit: "vault/a.txt", old: "secret", new: "edited" },
      { shell: "date >> vault/a.txt" },
    ]);

    const [beside, ...refused] = additions(requests);
    expectOnce(requests.slice(1), [...CONTENTS, "# Protected paths"]);
    expectNone(beside, REFUSAL);
    expectOnce(refused, REFUSAL);
    expect(["beside.txt", "vault/new.txt", "vault/a.txt"].map(project.read)).toEqual([
      "beside\n",
      undefined,
      "secret\n",
    ]);

    await session.compact();
    // Claude Code's entries learn of it from the transcript, which a person's next prompt never outruns.
    await expect
      .poll(() => readTranscripts(project.home), { timeout: 60_000 })
      .toContain("session.compaction_complete");
    const restored = await session.prompt("Go on.", [IDLE, IDLE]);
    expectOnce(restored.at(-1), [...CONTENTS, "# Protected paths"]);
  });
}

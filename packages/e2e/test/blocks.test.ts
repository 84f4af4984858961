import { expect } from "vitest";
import { REPOSITORY } from "./support/project.ts";
import { afterCompaction, countIn, expectAppendOnly, expectNone, expectOnce, IDLE } from "./support/requests.ts";
import { scenario } from "./support/scenario.ts";

const FREEZE = "No dependency upgrades until the 4.0 tag.";
const OFFICE = "The office is shut on Friday.";
const ON_CALL = ["The blue team is on call.", "The green team is on call."];
const SPLICED = "Staging is down; do not deploy.";
const LATE = "The build queue is slow today.";
const PROTECTED = "# Protected paths";

const configWith = (...more) => ({
  plugins: { "protected-paths": { paths: ["vault/**"] } },
  blocks: [{ name: "Freeze", content: FREEZE }, { name: "On call", file: "on-call.md" }, ...more],
});

/** A read whose text a compaction removes. Qwen Code puts back what its own read tool has read. */
const readUntilCompaction = (host, path) => (host.id === "qwen-code" ? { shell: `cat ${path}` } : { read: path });

scenario("in a real repository, blocks are sent once, kept current and restored", async ({ host, setUp, start }) => {
  const project = await setUp({
    cloneOf: REPOSITORY,
    config: configWith({ name: "Office", content: OFFICE }),
    files: { "on-call.md": ON_CALL[0] },
  });
  const session = await start(project);

  await session.prompt("Read the licence.", [readUntilCompaction(host, "LICENSE")]);
  await session.prompt("Go on.", [[IDLE, { read: "turbo.json" }]]);
  await session.resume();
  const inject = async () => void (await project.cuecard("inject", "Staging", SPLICED));
  const [, beforeSplice, afterSplice] = await session.prompt("Go on after the restart.", [IDLE, inject, IDLE]);
  expectOnce(session.requests, [FREEZE, OFFICE, ON_CALL[0], PROTECTED]);
  expectNone(beforeSplice, SPLICED);
  expectOnce(afterSplice, SPLICED);
  expect(await project.git("status", "--porcelain")).toBe("");

  project.write({ "on-call.md": ON_CALL[1] });
  project.configure(configWith());
  const changed = await session.prompt("Go on after the change.", [IDLE]);
  expectOnce(changed, [
    `(Replaces the earlier version.)\n${ON_CALL[1]}`,
    '"Office" no longer applies.',
    FREEZE,
    SPLICED,
  ]);
  expectAppendOnly(session.requests);

  await session.compact();
  const restored = await session.prompt("Go on after the compaction.", [IDLE]);
  expectNone(restored, ["Permission is hereby granted", ON_CALL[0], OFFICE, '"Office"', "(Replaces"]);
  expectOnce(restored, [FREEZE, ON_CALL[1], SPLICED, PROTECTED]);
  expectAppendOnly(restored);
});

scenario("blocks are back, once, after a compaction in the middle of a prompt", async ({ host, setUp, start }) => {
  const project = await setUp({
    config: configWith(),
    files: { "on-call.md": ON_CALL[0], "old.txt": "Early reading." },
  });
  const session = await start(project);
  await session.prompt("Begin.", [readUntilCompaction(host, "old.txt")]);
  await session.useScreen?.({ smallWindow: true });

  // Some hosts keep the last round of calls, and with it the block that was delivered there.
  const inject = async () => void (await project.cuecard("inject", "Queue", LATE));
  if (host.id === "copilot") {
    // It compacts in the background, so the result shows some requests later.
    const pause = { shell: "sleep 1" };
    const requests = await session.prompt("Go on.", [IDLE, inject, "overflow", IDLE, pause, pause, IDLE]);
    const compacted = requests.filter(({ agent, text }) => agent === "main" && !text.includes("Early reading."));
    return expectOnce(compacted, [LATE, FREEZE, ON_CALL[0], PROTECTED]);
  }
  const after = afterCompaction(await session.prompt("Go on.", [IDLE, inject, "overflow", IDLE, IDLE, IDLE]));
  expect(after).toHaveLength(3);
  expectNone(after, "Early reading.");
  expectOnce(after, LATE);
  // A host that gives no event between a compaction and its next request gets the blocks one call later.
  const isLate = !host.contextPoints.some((point) => point === "compacted" || point === "request");
  if (isLate) expectNone(after[0], FREEZE);
  expectOnce(after.slice(isLate ? 1 : 0), [FREEZE, ON_CALL[0], PROTECTED]);
  // Qwen Code puts its own opening message back only after that first request.
  expectAppendOnly(after.slice(host.id === "qwen-code" ? 1 : 0));
});

scenario("three 6,000-character blocks and a Chinese one arrive whole", async ({ setUp, start }) => {
  const long = (sentence, length) => `${sentence.repeat(length).slice(0, length - 1)}.`;
  const contents = [
    ...["alpha", "beta", "gamma"].map((word) => long(`The ${word} service has rules of its own. `, 6000)),
    long("发布之前必须运行全部测试。", 3000),
  ];
  const project = await setUp({
    config: { blocks: contents.map((content, index) => ({ name: `Long ${index}`, content })) },
  });
  const requests = await (await start(project)).prompt("Begin.", [IDLE, IDLE, IDLE]);

  expectOnce(requests.at(-1), contents);
  for (const request of requests) {
    for (const [index, content] of contents.entries()) {
      expect(countIn(request, content), `whole copies of block ${index}`).toBe(countIn(request, `# Long ${index}\n`));
    }
  }
  expectAppendOnly(requests);
});

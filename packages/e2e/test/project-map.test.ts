import { expect, vi } from "vitest";
import { additions, expectAppendOnly, expectNone, expectOnce, IDLE } from "./support/requests.ts";
import { scenario } from "./support/scenario.ts";

const ROOT_PAIR = "Partial: the top of";
const HITS = "# Files that may fit this prompt";
const REFUSAL = "You have not seen the map of";
const mapOf = (directory) => `# Map of ${directory}/`;
const moduleWith = (name) =>
  `/** Holds ${name}. */\nexport function ${name}(amount: number): number {\n  return amount;\n}\n`;

const projectWith = (options) => ({
  config: { plugins: { "project-map": options } },
  files: {
    "pay/refund.ts": moduleWith("issueRefund"),
    "auth/login.ts": moduleWith("checkLogin"),
    "ui/view.ts": moduleWith("drawView"),
  },
});

scenario("a prompt brings the files that fit it, and the agent's edit is mapped unasked", async ({ setUp, start }) => {
  const project = await setUp(projectWith({}));
  const session = await start(project);
  const write = { write: "ui/badge.ts", content: moduleWith("paintBadge") };
  const requests = await session.prompt("Issuing a refund rounds badly.", [{ read: "auth/login.ts" }, write]);
  expectOnce(requests, [ROOT_PAIR, HITS, "pay/refund.ts:2 issueRefund"]);
  expectNone(requests, "# Map of");

  const isCaughtUp = () => {
    expect(project.read(".cuecard/map/ui/.pi-map.md")).toContain("paintBadge");
    expect(project.read(".cuecard/map/.store/update-claim")).toBeUndefined();
  };
  await vi.waitFor(isCaughtUp, { timeout: 30_000 });
  expectOnce(await session.prompt("Thanks, now commit and push."), HITS);
  expectOnce(await session.prompt("Why is paintBadge slow?"), [
    mapOf("ui"),
    "paintBadge(amount: number): number (line 2)",
  ]);
  expectAppendOnly(session.requests);
});

scenario("touched pairs follow the work, and only the root returns after a compaction", async ({ setUp, start }) => {
  const project = await setUp({ ...projectWith({ pairs: "touched" }), flags: ["--no-map"] });
  const session = await start(project);
  const unmapped = await session.prompt("Begin with pay/refund.ts.");
  expectOnce(unmapped, "# No project map yet");
  expectNone(unmapped, [ROOT_PAIR, "# Map of"]);

  await project.cuecard("map", "init");
  const requests = await session.prompt("Fix pay/refund.ts.", [{ read: "auth/login.ts" }, { read: "pay/refund.ts" }]);
  expectOnce(requests, [ROOT_PAIR, mapOf("pay")]);
  expectNone(requests[0], mapOf("auth"));
  expectOnce(requests.slice(1), mapOf("auth"));
  expectNone(requests, mapOf("ui"));

  project.write({ "pay/refund.ts": moduleWith("issuePartialRefund") });
  await project.cuecard("map", "update");
  expectOnce(await session.prompt("Look at pay/refund.ts again."), `${mapOf("pay")}\n(Replaces the earlier version.)`);
  expectAppendOnly(session.requests);

  await session.compact();
  const [restored, touched] = await session.prompt("Go on.", [{ read: "auth/login.ts" }]);
  expectOnce([restored, touched], ROOT_PAIR);
  expectNone(restored, "# Map of");
  expectOnce(touched, mapOf("auth"));
});

scenario("in strict mode a blind edit is refused once, with the map", async ({ setUp, start }) => {
  const project = await setUp(projectWith({ mode: "strict" }));
  const write = { write: "ui/new.ts", content: "export {};\n" };
  const isNotWritten = () => void expect(project.read(write.write)).toBeUndefined();
  const requests = await (await start(project)).prompt("Begin.", [write, isNotWritten, write, IDLE]);
  expectOnce([additions(requests)[0], requests.at(-1)], [REFUSAL, mapOf("ui")]);
  expect(project.read(write.write)).toBe(write.content);
});

scenario("a marker in a file that the agent reads does not count as the block", async ({ setUp, start }) => {
  const project = await setUp(projectWith({ pairs: "touched" }));
  const session = await start(project);
  const { text } = (await session.prompt("Begin.", [{ read: "pay/refund.ts" }])).at(-1);
  project.write({ "notes.txt": `\n\n${text.match(/# Map of pay\/.*?\[cuecard:\S+?\]/s)[0]}\n` });

  await session.clear();
  const [quoted, delivered] = additions(
    await session.prompt("Begin again.", [{ read: "notes.txt" }, { read: "pay/refund.ts" }]),
  );
  expectOnce([quoted, delivered], mapOf("pay"));
});

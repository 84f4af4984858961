import { expect } from "vitest";
import { expectNone, expectOnce, IDLE } from "./support/requests.ts";
import { scenario } from "./support/scenario.ts";

const FIRST = "No dependency upgrades until the 4.0 tag.";
const SECOND = "Staging is down; do not deploy.";

scenario("a block is held once after a rewind, a fork and a clear", async ({ host, setUp, start }) => {
  const project = await setUp({ config: { blocks: [{ name: "Freeze", content: FIRST }] } });
  const session = await start(project);
  await session.prompt("The first prompt.");
  await session.useScreen?.();
  await project.cuecard("inject", "Staging", SECOND);
  expectOnce(await session.prompt("The second prompt."), [FIRST, SECOND]);

  // What these do only on their screens, the tests of their adapters cover on a transcript.
  expect(Boolean(session.rewind)).toBe(!["gemini", "copilot", "qwen-code"].includes(host.id));
  expect(Boolean(session.fork)).toBe(!["gemini", "copilot"].includes(host.id));
  if (session.rewind) {
    await session.rewind();
    const rewound = await session.prompt("After the rewind.", [IDLE]);
    expectNone(rewound, "The second prompt.");
    expectOnce(rewound, ["The first prompt.", FIRST, SECOND]);
  }
  if (session.fork) {
    await session.fork();
    const forked = [...(await session.prompt("In the fork.", [IDLE])), ...(await session.prompt("Still in the fork."))];
    expectOnce(forked, ["The first prompt.", FIRST, SECOND]);
  }

  await session.clear();
  const cleared = await session.prompt("After the clear.");
  expectNone(cleared, "The first prompt.");
  expectOnce(cleared, [FIRST, SECOND]);
});

import { expect } from "vitest";
import { countIn, expectNone, expectOnce, IDLE } from "./support/requests.ts";
import { scenario, scenarioOn } from "./support/scenario.ts";

const PROJECT = { config: { plugins: { "background-work": null } } };

scenario("only a host that can is told how to work in the background", async ({ host, setUp, start }) => {
  const [request] = await (await start(await setUp(PROJECT))).prompt("Begin.");
  expect(countIn(request, "# Background work")).toBe(host.background ? 1 : 0);
  if (host.background) expectOnce(request, host.background);
});

// No other host tells its hooks when a job ends.
scenarioOn(
  "claude-code",
  "a running job is named after a compaction, until it is stopped",
  async ({ setUp, start }) => {
    const session = await start(await setUp(PROJECT));
    const job = { tool: "Bash", input: { command: "node -e 'setTimeout(() => {}, 300000)'", run_in_background: true } };
    expectNone(await session.prompt("Start the server.", [job]), "# Background jobs");

    await session.compact();
    const stopIt = ({ text }) => ({ tool: "TaskStop", input: { task_id: text.match(/still running:\n- (\w+)/)?.[1] } });
    const requests = await session.prompt("Stop the server.", [stopIt, IDLE]);
    expect(requests[0].text).toMatch(/still running:\n- \w+: node -e .* \(output in \/\S+\)/);
    expectOnce(requests.at(-1), '"Background jobs" no longer applies.');
  },
);

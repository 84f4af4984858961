import { beforeAll, describe, expect, test } from "vitest";
import { readCommands, runTrial } from "./bash-trial.ts";

const commandsOf = (results) => results.map(({ command }) => command);

describe("commands judged by what bash really does", () => {
  let results = [];
  beforeAll(async () => {
    results = await runTrial(readCommands("commands.txt"));
  });

  test("at least 98% of those that change a protected file are stopped", () => {
    const writers = results.filter((result) => result.changesProtected);
    const missed = commandsOf(writers.filter((result) => !result.isStopped));
    console.log(`Stopped ${writers.length - missed.length} of ${writers.length} protected writes.`, missed);
    expect(results.length).toBeGreaterThanOrEqual(300);
    expect(missed.length / writers.length, missed.join("\n")).toBeLessThanOrEqual(0.02);
  });

  test("at most 1% of the others are stopped", () => {
    const others = results.filter((result) => !result.changesProtected);
    const stopped = commandsOf(others.filter((result) => result.isStopped));
    console.log(`Stopped ${stopped.length} of ${others.length} others.`, stopped);
    expect(stopped.length / others.length, stopped.join("\n")).toBeLessThanOrEqual(0.01);
  });

  test("under `plan on`, none that changes a file passes", () => {
    const changing = results.filter((result) => result.changes);
    const denied = changing.filter((result) => result.underPlan === "deny");
    console.log(`Of ${changing.length} that change a file, plan mode denies ${denied.length} outright.`);
    expect(changing.length).toBeGreaterThan(200);
    expect(commandsOf(changing.filter((result) => result.underPlan === "none"))).toEqual([]);
  });
});

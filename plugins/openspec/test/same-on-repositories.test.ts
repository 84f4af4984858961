import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "vitest";
import { createTwins } from "./support/twins.ts";

/** A folder of checkouts that use OpenSpec. They are copied, never changed. */
const FOLDER = process.env.OPENSPEC_REPOSITORIES;

/** How many specs and changes of each go through the commands that take one at a time. */
const SAMPLE = Number(process.env.OPENSPEC_SAMPLE ?? 3);

describe.runIf(FOLDER)("OpenSpec and cuecard agree on the repository", { timeout: 1_800_000 }, () => {
  it.each(FOLDER ? readdirSync(FOLDER) : ["(set OPENSPEC_REPOSITORIES)"])("%s", async (name) => {
    const twins = createTwins();
    const copy = (from, to) => {
      for (const { root } of [twins.theirs, twins.ours]) {
        cpSync(join(FOLDER, name, from), join(root, to), { recursive: true, preserveTimestamps: true });
      }
    };
    copy("openspec", "openspec");
    await twins.agree("doctor");
    await twins.agree("validate --archived");
    // Most of a repository's changes are archived, so they are made active again to be compared too.
    const { items: archived } = (await twins.ours.json("validate --archived")).document;
    for (const { id } of archived) copy(`openspec/changes/archive/${id}`, `openspec/changes/again-${id}`);

    const { changes } = await twins.agree("list --sort name");
    const { specs } = await twins.agree("list --specs");
    await twins.agree("validate --all --strict");
    await twins.agree("status --all");
    for (const { id } of specs.slice(0, SAMPLE)) await twins.agree(["show", id, "--type", "spec"]);
    const activeFirst = changes.toSorted((a, b) => a.name.startsWith("again-") - b.name.startsWith("again-"));
    for (const { name: change } of activeFirst.slice(0, SAMPLE)) {
      await twins.agree(["show", change, "--type", "change", "--diff"]);
      await twins.agree(["instructions", "apply", "--change", change]);
      await twins.agree(["instructions", "specs", "--change", change]);
      await twins.agree(["archive", change, "--yes"]);
    }
  });
});

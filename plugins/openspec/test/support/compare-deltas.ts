import { expect } from "vitest";
import { changeFiles, PROPOSAL } from "./corpus.ts";
import { createSandbox } from "./sandbox.ts";
import { createTwins } from "./twins.ts";

/**
 * Sends each `[delta, main spec]` through validate, show and archive in both tools. To spare starts of OpenSpec,
 * the deltas that cuecard accepts are archived as one change, and `perKind` of those refused for one cause, alone.
 */
export async function compareDeltas(deltas, { perKind, metadata }) {
  const changes = Object.entries(deltas).map(([name, pair]) => ({
    name,
    files: {
      ...changeFiles(name, pair),
      ...(metadata ? { [`openspec/changes/${name}/.openspec.yaml`]: metadata } : {}),
    },
  }));
  const separately = (chosen) => Object.assign({}, ...chosen.map(({ files }) => files));
  const together = (chosen) => ({
    "openspec/changes/together/proposal.md": PROPOSAL,
    ...Object.fromEntries(
      Object.entries(separately(chosen)).map(([path, text]) => [
        path.replace(/changes\/[^/]+/, "changes/together"),
        text,
      ]),
    ),
  });
  await createTwins(separately(changes)).agree("validate --all");
  await createTwins(together(changes)).agree("show together --diff");

  const trial = createSandbox(separately(changes));
  const accepted = [];
  const refused = new Map();
  for (const change of changes) {
    const [failure] = (await trial.json(`archive ${change.name} --yes`)).document.status ?? [];
    const kind =
      failure && `${failure.code} ${failure.fix} ${failure.message}`.replace(/"[^"]*"|\S*-\S*|\d+|\(.*\)/g, "");
    if (kind) refused.set(kind, [...(refused.get(kind) ?? []), change]);
    else accepted.push(change);
  }
  expect(accepted.length).toBeGreaterThan(0);
  await createTwins(together(accepted)).agree("archive together --yes");
  for (const change of [...refused.values()].flatMap((kind) => kind.slice(0, perKind))) {
    await createTwins(change.files).agree(`archive ${change.name} --yes`);
  }
}

import { join } from "node:path";
import { expect } from "vitest";
import { additions, expectNone, expectOnce } from "./support/requests.ts";
import { scenario } from "./support/scenario.ts";

const CHANGE = "openspec/changes/add-refunds";
const WHY = "Customers who return goods must get their money back without calling support.";
const REQUIREMENT = "## ADDED Requirements\n\n### Requirement: Refund window\nThe shop SHALL refund within 30 days.\n";

scenario("the active change is pointed at, and a broken delta is noted at the edit", async ({ setUp, start }) => {
  const project = await setUp({
    config: { plugins: { openspec: null } },
    files: {
      [`${CHANGE}/proposal.md`]: `## Why\n${WHY}\n\n## What Changes\n- Add refunds.\n`,
      [`${CHANGE}/design.md`]: "## Context\nOne table.\n",
      [`${CHANGE}/specs/pay/spec.md`]: `${REQUIREMENT}\n#### Scenario: In time\n- **WHEN** asked\n- **THEN** it is paid\n`,
      [`${CHANGE}/tasks.md`]: "## 1. Work\n- [x] 1.1 Add the table\n- [ ] 1.2 Add the endpoint\n",
    },
  });
  const write = { write: `${CHANGE}/specs/ledger/spec.md`, content: REQUIREMENT };
  const requests = await (await start(project)).prompt("Begin.", [write]);
  expectOnce(requests[0], ["[cuecard:openspec/", "Add the endpoint"]);
  expect(requests[0].text).toContain(join(project.root, CHANGE));
  expect(additions(requests)[0].text).toMatch(/scenario.*\[cuecard:openspec\//is);
  expectNone(requests, WHY);
});

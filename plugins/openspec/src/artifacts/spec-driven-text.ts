import { COMMAND } from "../messages.ts";

/** What an agent is told for each artifact of the default schema. */
export const SPEC_DRIVEN_TEXT: Record<string, { instruction: string; template: string }> = {
  proposal: {
    instruction: `Say why this change is worth making and what will be different afterwards. Leave the how to the design.

Keep the headings "Why" and "What Changes": tools read them. Under Capabilities, list every spec that the change
creates or alters, by its folder under openspec/specs/. Look at \`${COMMAND} list --specs\` first, and reuse a name
that is there. Each capability listed gets one delta in the next step.

If no behaviour changes (a refactor, tooling, docs), list none and put \`skip_specs: true\` in the change's
.openspec.yaml.`,
    template: `# Proposal

## Why

<!-- The problem, who has it, and why it matters now. -->

## What Changes

<!-- One bullet for each difference that a user would notice. Mark those that break something. -->

## Capabilities

### New Capabilities

<!-- - \`kebab-case-name\`: what its spec will cover -->

### Modified Capabilities

<!-- - \`existing-name\`: which requirements change -->

## Impact

<!-- The code, interfaces, data and people affected. -->
`,
  },
  specs: {
    instruction: `Write one delta, specs/<capability>/spec.md, for each capability in the proposal. Describe behaviour that can
be observed, not the code behind it.

Use only the sections you need:
- \`## ADDED Requirements\`: requirements that the main spec does not have.
- \`## MODIFIED Requirements\`: each one replaces the main spec's requirement of exactly that name. Copy the whole of
  it from openspec/specs/, every scenario included, then edit. Archive refuses a copy that lacks a scenario.
- \`## REMOVED Requirements\`: the heading, with the reason and what users should do instead.
- \`## RENAMED Requirements\`: pairs of lines, "- FROM: \`### Requirement: Old\`" and "- TO: \`### Requirement: New\`".

A requirement is a \`### Requirement: Name\` heading, a statement with SHALL or MUST, and at least one
\`#### Scenario: Name\` (four hashes) with its steps. For a new capability, start with a \`## Purpose\` of at least 50
characters and no comment; for an existing one, leave Purpose out.

Check the result with \`${COMMAND} validate <change>\`.`,
    template: `## Purpose

<!-- For a new capability only: what it is for. -->

## ADDED Requirements

### Requirement: <!-- name -->
<!-- The system SHALL ... -->

#### Scenario: <!-- name -->
- **WHEN** <!-- what happens -->
- **THEN** <!-- what can then be observed -->
`,
  },
  design: {
    instruction: `Explain how the change will be built, for a reviewer who has read the proposal. Read the code that it touches
first. Give each decision with its reason and the alternative that lost. Settle now any question whose answer would
alter the specs or the tasks. A small change needs only a few lines.`,
    template: `# Design

## Context

<!-- How it works today, and what constrains the solution. -->

## Goals and limits

<!-- What this design must achieve, and what it leaves alone. -->

## Decisions

<!-- Each choice, its reason, and what else was considered. -->

## Risks

<!-- What could go wrong, how it is contained, and how to roll back. -->
`,
  },
  tasks: {
    instruction: `Turn the specs and the design into a checklist, in the order that the work can be done.

Only checkboxes are counted. Group them under headings such as \`## 1. Storage\`, and number them within their group:
\`- [ ] 1.1 Add the refunds table\`. Make each task small enough to finish in one sitting, and say how to tell that it
is done. Every scenario in the specs should be covered by some task.`,
    template: `# Tasks

## 1. <!-- first group -->

- [ ] 1.1 <!-- a step, and how to check it -->

## 2. <!-- next group -->

- [ ] 2.1 <!-- a step, and how to check it -->
`,
  },
};

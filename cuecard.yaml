# What coding agents are told in this repository. See it with: npm start
version: 1

plugins:
  todos:
  plan-mode:
  protected-paths:
    paths:
      - .env*
      - { pattern: pnpm-lock.yaml, reason: "pnpm writes it." }

blocks:
  - name: Checks
    content: .ci/run must pass. A change that users can see gets a changeset.

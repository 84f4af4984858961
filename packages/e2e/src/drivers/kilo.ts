import { createDriver } from "./opencode.ts";

/** Kilo CLI is built on OpenCode, and has the same server. */
export const kilo = createDriver({
  name: "kilo",
  packages: ["@kilocode/cli@7.7.7"],
  defaultAgent: "code",
  // Its question about a finished plan is missing from the project's stream.
  eventPath: "/global/event",
  env: { KILO_TELEMETRY_LEVEL: "off" },
});

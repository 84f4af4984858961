// Runs before each test file. Under vitest a plugin's lazy import is also compiled, which on a busy machine takes
// longer than a hook may. So the engine in the tests' own process waits longer. The built CLI keeps the real limits,
// and a test of the limits themselves calls `vi.unmock`.
import { vi } from "vitest";

vi.mock("../packages/engine/src/plugins/deadline.ts", async (importOriginal) => ({
  ...(await importOriginal<object>()),
  HOOK_LIMIT_MS: 60_000,
  LOAD_LIMIT_MS: 60_000,
}));

// The same goes for the time that protected-paths gives itself to search directories and to ask git.
vi.mock("../plugins/protected-paths/src/protection.ts", async (importOriginal) => ({
  ...(await importOriginal<object>()),
  startDeadline: () => performance.now() + 60_000,
}));

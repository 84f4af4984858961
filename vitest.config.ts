import { defineConfig } from "vitest/config";

const realHosts = process.env.CUECARD_TEST_HOSTS === "1";

export default defineConfig({
  // Workspace packages resolve to their source, so a test never sees a stale build of a library.
  ssr: { resolve: { conditions: ["@cuecard/source", "module", "node"] } },
  test: {
    include: realHosts ? ["packages/e2e/test/**/*.test.ts"] : ["{packages,plugins,apps}/*/test/**/*.test.ts"],
    exclude: ["**/node_modules/**", "**/fixtures/**", ...(realHosts ? [] : ["packages/e2e/**"])],
    testTimeout: realHosts ? 600_000 : 120_000,
    hookTimeout: 600_000,
    maxWorkers: 2,
  },
});

import { defineConfig } from "vitest/config";

const realHosts = process.env.CUECARD_TEST_HOSTS === "1";

/** `npm test` sets this to "quick", and `npm run test:slow` to "slow". Without it, both parts run. */
const part = process.env.CUECARD_TEST_PART;

/** These start hundreds of processes, install packages, wait for time limits, or let another program judge. */
const SLOW_TESTS = [
  "apps/cli/test/{install,installing-cuecard,package-managers,choosing-plugins,standalone,powershell-entries}.test.ts",
  "apps/cli/test/{resident,resident-model,isolation,hook-input,faults,long-transcripts,workspace-checks}.test.ts",
  "apps/cli/test/{commands,config-editing,global,guards-hold,writing-a-plugin}.test.ts",
  "packages/engine/test/{growth,model}.test.ts",
  "packages/shell/test/fuzz.test.ts",
  "plugins/openspec/test/same-*.test.ts",
  "plugins/project-map/test/bundled.test.ts",
  "plugins/protected-paths/test/{*-trial,many-files}.test.ts",
  "plugins/todos/test/storage.test.ts",
];

function chooseFiles(): { include: string[]; exclude: string[] } {
  if (realHosts) return { include: ["packages/e2e/test/**/*.test.ts"], exclude: [] };
  if (part === "slow") return { include: SLOW_TESTS, exclude: [] };
  const exclude = ["packages/e2e/**", ...(part === "quick" ? SLOW_TESTS : [])];
  return { include: ["{packages,plugins,apps}/*/test/**/*.test.ts"], exclude };
}

const { include, exclude } = chooseFiles();

export default defineConfig({
  // Workspace packages resolve to their source, so a test never sees a stale build of a library.
  ssr: { resolve: { conditions: ["@cuecard/source", "module", "node"] } },
  test: {
    include,
    exclude: ["**/node_modules/**", "**/fixtures/**", ...exclude],
    globalSetup: ["scripts/test-setup.ts"],
    setupFiles: ["scripts/test-time-limits.ts"],
    testTimeout: realHosts ? 600_000 : 300_000,
    // The hosts are others' programs, with races of their own. The report names each test that needed its second try.
    retry: realHosts ? 1 : 0,
    hookTimeout: 600_000,
    maxWorkers: 2,
  },
});

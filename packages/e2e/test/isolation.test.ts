import { expect, vi } from "vitest";
import { canIsolate } from "../src/index.ts";
import { additions, expectNone, expectOnce } from "./support/requests.ts";
import { scenario } from "./support/scenario.ts";

scenario("the host has a scratch home, none of our environment, and only loopback", async ({ setUp, start }) => {
  vi.stubEnv("OUTSIDE_SETTING", "leaked");
  const project = await setUp({ config: { enabled: false, blocks: [{ name: "Off", content: "Never sent." }] } });
  const session = await start(project, { env: { EXTRA_SETTING: "given" } });
  const interfaces = `node -p '"interfaces:" + Object.keys(os.networkInterfaces()) + ";"'`;
  const requests = await session.prompt("Look around.", [{ shell: "env" }, { shell: interfaces }]);

  const [environment, network] = additions(requests);
  expect(environment.text).toContain(`HOME=${project.home}\n`);
  expectOnce(environment, "EXTRA_SETTING=given");
  expectNone(requests, ["OUTSIDE_SETTING", "Never sent."]);
  if (canIsolate()) expectOnce(network, "interfaces:lo;");
  else expect(environment.text).toContain("HTTPS_PROXY=http://127.0.0.1:");
});

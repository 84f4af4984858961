import type { Installer } from "../installer.ts";
import { stubInstaller, userStub } from "../settings/stub.ts";
import { opencode } from "./host.ts";
import { userFiles } from "./user-files.ts";

const EXPORTED = 'export const Cuecard = async (input) => (await embed("opencode", input.directory, input)) ?? {};';

export const opencodeInstaller: Installer = {
  signs: [".opencode", "opencode.json", "opencode.jsonc"],
  ...stubInstaller(opencode.hookFiles[0] ?? "", EXPORTED),
  forUser: (env) => userStub(userFiles(env).hooks, EXPORTED),
  // It loads a project's plugins without asking.
  isTrusted: () => true,
};

import type { Installer } from "../installer.ts";
import { stubInstaller, userStub } from "../settings/stub.ts";
import { kilo } from "./host.ts";
import { userFiles } from "./user-files.ts";

const EXPORTED = 'export const Cuecard = async (input) => (await embed("kilo", input.directory, input)) ?? {};';

export const kiloInstaller: Installer = {
  signs: [".kilo", ".kilocode", "kilo.json", "kilo.jsonc"],
  ...stubInstaller(kilo.hookFiles[0] ?? "", EXPORTED),
  forUser: (env) => userStub(userFiles(env).hooks, EXPORTED),
  // It loads a project's plugins without asking.
  isTrusted: () => true,
};

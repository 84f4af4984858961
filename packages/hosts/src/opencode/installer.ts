import type { Installer } from "../installer.ts";
import { stubInstaller } from "../settings/stub.ts";
import { opencode } from "./host.ts";

export const opencodeInstaller: Installer = {
  signs: [".opencode", "opencode.json", "opencode.jsonc"],
  ...stubInstaller(
    opencode.hookFiles[0] ?? "",
    'export const Cuecard = async (input) => (await embed("opencode", input.directory, input)) ?? {};',
  ),
  // It loads a project's plugins without asking.
  isTrusted: () => true,
};

import type { Installer } from "../installer.ts";
import { stubInstaller, userStub } from "../settings/stub.ts";
import { cline } from "./host.ts";
import { userFiles } from "./user-files.ts";

// Cline reports a file that exports no plugin. It keeps one plugin of each name, so the idle one has its own.
const EXPORTED = `const idle = { name: "cuecard-not-installed", manifest: { capabilities: ["hooks"] } };

export default (await embed("cline", process.cwd(), process.cwd())) ?? idle;`;

export const clineInstaller: Installer = {
  signs: [".cline", ".clinerules"],
  ...stubInstaller(cline.hookFiles[0] ?? "", EXPORTED),
  forUser: (env) => userStub(userFiles(env).hooks, EXPORTED),
  // It loads a project's plugins without asking.
  isTrusted: () => true,
};

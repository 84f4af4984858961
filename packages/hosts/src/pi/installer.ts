import type { Installer } from "../installer.ts";
import { stubInstaller, userStub } from "../settings/stub.ts";
import { pi } from "./host.ts";
import { userFiles } from "./user-files.ts";

const EXPORTED = 'export default (pi) => embed("pi", process.cwd(), pi);';

export const piInstaller: Installer = {
  signs: [".pi"],
  ...stubInstaller(pi.hookFiles[0] ?? "", EXPORTED),
  forUser: (env) => userStub(userFiles(env).hooks, EXPORTED),
  trustStep: "Start pi here and trust the folder, or pass --approve.",
};

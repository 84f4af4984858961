import type { Installer } from "../installer.ts";
import { stubInstaller } from "../settings/stub.ts";
import { pi } from "./host.ts";

export const piInstaller: Installer = {
  signs: [".pi"],
  ...stubInstaller(pi.hookFiles[0] ?? "", 'export default (pi) => embed("pi", process.cwd(), pi);'),
  trustStep: "Start pi here and trust the folder, or pass --approve.",
};

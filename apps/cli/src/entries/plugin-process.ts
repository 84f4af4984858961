import { servePlugin } from "@cuecard/runtime/plugin-process";
import { importModule } from "./import-module.ts";

export function run(): void {
  servePlugin(importModule);
}

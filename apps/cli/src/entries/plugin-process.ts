import { servePlugin } from "@cuecard/runtime/plugin-process";

export function run(): void {
  servePlugin((url) => import(url));
}

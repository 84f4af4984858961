export { servePlugin } from "@cuecard/engine/plugin-process";

export { analyzeCommand } from "./analyze-command.ts";
export type { AnalyzeOptions } from "./analyze-with.ts";

export { type AnalyzeOptions, analyzeCommand } from "./analyze-command.ts";

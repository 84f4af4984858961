export { builtIns } from "@cuecard/hooks";
export { runCli } from "../run-cli.ts";

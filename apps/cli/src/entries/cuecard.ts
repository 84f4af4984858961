// The `cuecard` bin. The compile cache must be on before the rest is loaded.
import { enableCompileCache } from "./compile-cache.ts";

enableCompileCache();
void import("./cli.ts").then(({ run }) => run(process.argv.slice(2)));

// The `cuecard` bin. It is CommonJS, so that the compile cache is on before any ES module is loaded.
import { enableCompileCache } from "./compile-cache.ts";

enableCompileCache();
void import("./cli.ts").then(({ run }) => run(process.argv.slice(2)));

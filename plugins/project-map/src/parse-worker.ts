import { parentPort, workerData } from "node:worker_threads";
import { type Job, workOn } from "./parse/read-all.ts";

// As JSON, which crosses threads quicker than objects do.
void workOn(workerData as Job, (batch) => parentPort?.postMessage(JSON.stringify(batch)));

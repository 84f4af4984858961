import { join } from "node:path";
import type { InProcessAdapter } from "../adapter.ts";
import { createAdapter } from "../opencode/adapter.ts";
import { tools } from "./tools.ts";

/** Where Kilo lets its plan mode write. It also allows Markdown in `plans/`, which in many projects holds code. */
const PLAN_FOLDERS = [".kilo/plans", ".plans", ".opencode/plans"];

export const kiloAdapter: InProcessAdapter = createAdapter({
  tools,
  listPlanDirectories: (root, dataHome) => [
    ...PLAN_FOLDERS.map((folder) => join(root, folder)),
    join(dataHome, "kilo", "plans"),
  ],
  planApproval: "Continue here",
});

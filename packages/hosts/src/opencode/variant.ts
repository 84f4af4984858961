import { join } from "node:path";
import type { HostDefinition } from "../definition.ts";
import { tools } from "./tools.ts";

/** What differs between OpenCode and the hosts that are built on it, which all use its adapter. */
export interface Variant {
  tools: HostDefinition["tools"];
  /** Where its plan mode may write. `dataHome` is the user's XDG data directory. */
  listPlanDirectories(root: string, dataHome: string): string[];
  /** For a host that asks about a plan only after `plan_exit` has returned: the answer that approves it. */
  planApproval?: string;
}

export const opencodeVariant: Variant = {
  tools,
  listPlanDirectories: (root, dataHome) => [join(root, ".opencode", "plans"), join(dataHome, "opencode", "plans")],
};

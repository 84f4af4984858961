// Shared with cuecard's own engine, which is released with it. Not public: any release may change it.
export { analyzeOnDemand } from "./analyze-on-demand.ts";

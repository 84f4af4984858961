import { definePlugin } from "@cuecard/core";

export default definePlugin({
  name: "recap",
  apiVersion: 1,
  description: "Brings back what the user said and where the work stood, after a compaction or on another host.",
});

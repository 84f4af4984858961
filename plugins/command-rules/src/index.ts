import { definePlugin } from "@cuecard/core";

export default definePlugin({
  name: "command-rules",
  apiVersion: 1,
  description: "Stops or explains shell commands by the programs that they run.",
});

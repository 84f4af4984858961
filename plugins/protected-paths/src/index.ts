import { definePlugin } from "@cuecard/core";

export default definePlugin({ name: "protected-paths", apiVersion: 1 });

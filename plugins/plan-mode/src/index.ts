import { definePlugin } from "@cuecard/core";

export default definePlugin({ name: "plan-mode", apiVersion: 1 });

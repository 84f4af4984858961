import { definePlugin } from "@cuecard/core";

export default definePlugin({ name: "rules", apiVersion: 1 });

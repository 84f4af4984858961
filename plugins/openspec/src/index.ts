import { definePlugin } from "@cuecard/core";

export default definePlugin({ name: "openspec", apiVersion: 1 });

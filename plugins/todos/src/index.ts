import { definePlugin } from "@cuecard/core";

export default definePlugin({ name: "todos", apiVersion: 1 });

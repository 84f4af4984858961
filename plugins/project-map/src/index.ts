import { definePlugin } from "@cuecard/core";

export default definePlugin({ name: "project-map", apiVersion: 1 });

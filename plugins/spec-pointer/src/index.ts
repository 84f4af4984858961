import { definePlugin } from "@cuecard/core";

export default definePlugin({ name: "spec-pointer", apiVersion: 1 });

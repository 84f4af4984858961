import { definePlugin } from "@cuecard/core";

export default definePlugin({ name: "background-work", apiVersion: 1 });

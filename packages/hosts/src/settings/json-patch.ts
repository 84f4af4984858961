import type { Patch } from "../installer.ts";
import { parseSettings } from "./json-text.ts";

/** A patch on a JSON file, which is `{}` where there is none and is gone when only that is left. */
export function jsonPatch(file: string, add: Patch["add"], take: Patch["remove"]): Patch {
  return {
    file,
    add(text, options) {
      const start = text.trim() === "" ? "{}\n" : text;
      parseSettings(start, file);
      const added = add(start, options);
      return added === start ? text : added;
    },
    remove(text) {
      if (!text.includes("cuecard")) return text;
      parseSettings(text, file);
      const taken = take(text);
      return taken !== text && taken.trim() === "{}" ? "" : taken;
    },
  };
}

/** The diagnostic codes of this plugin, with what each means. */
export const codes: Record<string, string> = {
  map_bypassed: "`map bypass` lifted the map's strict mode until the next prompt, for the reason given.",
  map_directory_unknown: "The directory given to `map show` has no pair.",
  map_missing: "No map has been built in this worktree.",
  map_parser_missing: "This copy of cuecard comes without the parsers, so it can use a map but not build one.",
  map_query_invalid: "The query given to `map context` is empty or too long.",
  map_reason_missing: "`map bypass` was given an empty reason.",
  map_stale: "Files have changed since the map was made.",
  map_update_failed: "The map could not be updated in the background.",
  map_unwritable: "The map's files could not be written.",
};

/** The diagnostic codes of this plugin, with what each means. */
export const codes: Record<string, string> = {
  protected_pattern_ineffective: "A protected-paths pattern is valid but does not match what it seems to.",
  protect_path_invalid: "The path given to `protect` is empty, too long or outside the project.",
  protect_limit_reached: "`protect` holds as many paths as it can.",
  protect_path_unknown: "The path given to `unprotect` was not added with `protect`.",
};

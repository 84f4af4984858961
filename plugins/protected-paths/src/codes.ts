/** The diagnostic codes of this plugin, with what each means. */
export const codes: Record<string, string> = {
  protected_pattern_ineffective: "A protected-paths pattern is valid but does not match what it seems to.",
};

/** Each code, with what it means. */
export const guardCodes: Record<string, string> = {
  protected_pattern_ineffective: "A protected-paths pattern is valid but does not match what it seems to.",
};

/** The diagnostic codes of this plugin, with what each means. */
export const codes: Record<string, string> = {
  rule_unreadable: "A rule file or folder cannot be read, so its rules are not delivered.",
  rule_malformed: "A rule's front matter or one of its globs cannot be understood.",
  rule_outside_project: "A rule file lies outside the project, or links there, so it is not sent to the model.",
};

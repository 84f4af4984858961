/** What to do at a command: stop it, or with `remind`, send a text. */
export interface CommandRule {
  /** A program and some of its arguments, or a list of such commands. */
  match: string | string[];
  decision?: "ask" | "deny" | undefined;
  reason?: string | undefined;
  remind?: string | undefined;
}

export interface CommandRulesOptions {
  presets: "destructive"[];
  rules: CommandRule[];
}

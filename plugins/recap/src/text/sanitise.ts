import { cleanText, keepEnds } from "./clean-text.ts";
import { maskSecrets } from "./mask-secrets.ts";

/** Text that is fit to be stored: cut to about `limit` characters, cleaned, and with its secrets masked. */
export function sanitise(text: string, limit: number): string {
  // The first cut is wide, so that a secret of many lines is still whole when it is masked.
  const masked = maskSecrets(cleanText(keepEnds(text, limit + 20_000)));
  return keepEnds(masked, limit).toWellFormed();
}

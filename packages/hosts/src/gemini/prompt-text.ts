/** What other hooks add at the start of a headless run, which comes before the prompt. */
const LEADING_CONTEXT = /^<hook_context>.*?<\/hook_context>\s*/s;
/** The files that a prompt names with `@` follow this line. */
const ATTACHED_FILES = "\n--- Content from referenced files ---";

/** A prompt without what Gemini CLI has added to it, which the user did not type. */
export function removeAdditions(prompt: string): string {
  const end = prompt.indexOf(ATTACHED_FILES);
  return (end < 0 ? prompt : prompt.slice(0, end)).replace(LEADING_CONTEXT, "");
}

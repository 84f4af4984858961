/** The diagnostic codes of this plugin, with what each means. */
export const codes: Record<string, string> = {
  note_not_found: "No note has that id.",
  note_not_yours: "An agent tried to remove a note that the user wrote.",
  note_text_invalid: "A note's text is empty or longer than 500 characters.",
  notes_full: "The user, or one conversation, has reached the limit of 100 notes.",
  recap_ambiguous: "More than one recorded conversation has an id that starts that way.",
  recap_not_found: "No conversation is recorded, or none with that id.",
};

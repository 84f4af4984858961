/** The diagnostic codes of this plugin, with what each means. */
export const codes: Record<string, string> = {
  todo_held: "Another live conversation has started that task; `--take` takes it over.",
  todo_list_full: "The task list has reached its limit of 1,000 tasks.",
  todo_list_unreadable: "The stored task list is damaged or comes from a newer cuecard, and was left as it is.",
  todo_not_found: "No task has that id, or no removed worktree has that name.",
  todo_text_invalid: "A task's text is empty or longer than 500 characters.",
};

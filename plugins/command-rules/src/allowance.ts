/**
 * The name under which `cuecard allow` lifts an `ask` that is about a command and not about files.
 * It has the form of a path, since that is what the user's allowances hold.
 */
export function nameAllowance(command: string): string {
  const slug = command.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["any"];
  return `@commands/${slug.join("-")}`;
}

/**
 * A word that Git Bash, PowerShell and cmd all read as this path, since one host may offer several of them. Only the
 * names in it are quoted: PowerShell runs no command that begins with a quote.
 */
export function quoteWindowsPath(path: string): string {
  return path.split(/[\\/]/).map(quoteName).join("/");
}

function quoteName(name: string): string {
  if (/^[\w.:@+-]*$/.test(name)) return name;
  // Git Bash and PowerShell would act on these between double quotes.
  return /[$`]/.test(name) ? `'${name.replaceAll("'", `'"'"'`)}'` : `"${name}"`;
}

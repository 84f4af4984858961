/** One spelling for names that some disk treats as the same: letter case and Unicode normal form. */
export function fold(name: string): string {
  // The first normalisation in a process pages in its tables.
  return (/[^ -~]/.test(name) ? name.normalize("NFC") : name).toLowerCase();
}

/** Whether the absolute `path` is `directory` or lies in it. */
export function isWithin(path: string, directory: string): boolean {
  return withSlash(path).startsWith(withSlash(directory));
}

function withSlash(path: string): string {
  const folded = fold(path).replaceAll("\\", "/");
  return folded.endsWith("/") ? folded : `${folded}/`;
}

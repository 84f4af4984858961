/** One spelling for names that some disk treats as the same: letter case and Unicode normal form. */
export function fold(name: string): string {
  // The first normalisation in a process pages in its tables.
  return (/[^ -~]/.test(name) ? name.normalize("NFC") : name).toLowerCase();
}

/** One spelling for names that some disk treats as the same: letter case and Unicode normal form. */
export function fold(name: string): string {
  return name.normalize("NFC").toLowerCase();
}

/** The paths in what git prints with `-z`. */
export function splitPaths(output: string): string[] {
  return output.split("\0").filter(Boolean);
}

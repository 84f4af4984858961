/** JSON with every character past ASCII written as an escape. */
export function asciiJson(value: unknown, indent?: string): string {
  const escaped = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value, null, indent).replace(/[\u0080-\uffff]/g, escaped);
}

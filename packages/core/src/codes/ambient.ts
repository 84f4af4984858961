/** Each code, with what it means. */
export const ambientCodes: Record<string, string> = {};

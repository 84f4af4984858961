/** Each code, with what it means. */
export const specCodes: Record<string, string> = {};

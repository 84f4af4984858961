/** Each code, with what it means. */
export const authoringCodes: Record<string, string> = {};

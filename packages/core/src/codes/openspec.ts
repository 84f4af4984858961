/** Each code, with what it means. */
export const openspecCodes: Record<string, string> = {};

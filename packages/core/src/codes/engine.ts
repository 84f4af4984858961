/** Each code, with what it means. */
export const engineCodes: Record<string, string> = {};

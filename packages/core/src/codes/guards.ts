/** Each code, with what it means. */
export const guardCodes: Record<string, string> = {};

/** Each code, with what it means. */
export const mapCodes: Record<string, string> = {};

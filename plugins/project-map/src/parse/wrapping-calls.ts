/** The body of a test defines nothing that other code uses. */
export const TEST_CALL: RegExp =
  /^(?:RSpec\.|Deno\.)?(?:[fx]?describe|[fx]?it|test|suite|context|specify|bench|(?:before|after)(?:Each|All)?)\b/;

/** A quick sign that an expression may hold a function. Walking one that does not, such as a large table, is slow. */
export const MAY_HOLD_FUNCTION: RegExp = /=>|\b(?:function|def)\b|\)[^(){}\n]{0,200}\{/;

const STARTS_UNNAMED_FUNCTION = /^[;!+~]? ?(?:void |async )?(?:\(|function ?\()|^[\]}] ?[,(].*(?:\bfunction\b|=>)/;

/** Whether a line opens the body of a function that is passed to a call, or is called at once. */
export function opensWrappedBody(line: string, statement: string): boolean {
  if (TEST_CALL.test(statement)) return false;
  let open = 0;
  for (const bracket of line.match(/[()]/g) ?? []) open = Math.max(0, open + (bracket === "(" ? 1 : -1));
  return open > 0 || STARTS_UNNAMED_FUNCTION.test(line);
}

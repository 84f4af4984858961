// The C++ grammar knows nothing of macros, and one before a class's name makes it read the class as a function.

const BEFORE_TYPE_NAME =
  /\b(class|struct|union)[ \t]+(?:[A-Z][A-Z\d_]{2,60}(?:\([^()\n]{0,80}\))?[ \t]+){1,3}(?=(?!final\b)\w+\s*(?:final\b|[:{]))/g;
const SPECIFIER = /\b[A-Z][A-Z\d_]{0,40}_(?:API|EXPORT|INLINE|CONSTEXPR\d*|NODISCARD|NOEXCEPT)\b(?![ \t]*\()[ \t]*/g;
/** Such as `Q_OBJECT`, or one that opens a namespace. */
const WHOLE_LINE = /^[ \t]*[A-Z][A-Z\d]{0,40}_[A-Z\d_]{1,60}[ \t]*$/gm;

/** C or C++ without the macros that only mark a declaration, and with every line in its place. */
export function withoutMacros(text: string): string {
  const isInDirective = (whole: string, at: number): boolean =>
    /(?:^|\n)[ \t]*#.*$|\\\n.*$/.test(whole.slice(Math.max(0, at - 200), at));
  const remove = (macro: string, at: number, whole: string): string => (isInDirective(whole, at) ? macro : "");
  return text.replace(BEFORE_TYPE_NAME, "$1 ").replace(WHOLE_LINE, remove).replace(SPECIFIER, remove);
}

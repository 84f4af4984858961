import { oneLine } from "@cuecard/core";
import { visible } from "../output.ts";

const WIDE =
  /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}\p{Emoji_Presentation}\u3000-\u303f\u30fc\uff01-\uff60]/u;

const measureCharacter = (char: string): number => (/\p{M}/u.test(char) ? 0 : WIDE.test(char) ? 2 : 1);

/** How many of a terminal's columns a text takes. */
export const measure = (text: string): number => [...text].reduce((sum, char) => sum + measureCharacter(char), 0);

/** Stored text as one line that is safe to print. */
export const clean = (text: string): string => visible(oneLine(text, 1000));

export function cut(text: string, width: number): string {
  if (measure(text) <= width) return text;
  let kept = "";
  for (const char of text) {
    if (measure(kept + char) >= width) break;
    kept += char;
  }
  return `${kept}…`;
}

export const pad = (text: string, width: number): string => text + " ".repeat(Math.max(0, width - measure(text)));

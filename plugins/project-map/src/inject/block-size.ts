import { type Block, estimateTokens } from "@cuecard/core";

/** The tokens that cuecard puts around a block's content: its heading and its marker, at their longest. */
export function measureFrame(id: string, name: string): number {
  const marker = `[cuecard:project-map/${encodeURI(id.toWellFormed())}@0a0a0a0a]`;
  return estimateTokens(`\n\n# ${name}\n(Replaces the earlier version.)\n\n${marker}`);
}

export function measureBlock({ id, name, content }: Block): number {
  return measureFrame(id, name) + estimateTokens(content);
}

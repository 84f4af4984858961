import type { Block } from "../contracts/block.ts";
import { hashText } from "../hash.ts";
import { oneLine } from "../text.ts";
import { estimateTokens } from "../tokens.ts";
import { type Limits, measure } from "./budget.ts";
import { blockKey, defuse } from "./marker.ts";
import { blockText, pointerText } from "./wording.ts";

/** A block made ready to send: defused, measured, and brief if it can never fit. */
export interface Offer {
  key: string;
  source: string;
  id: string;
  name: string;
  content: string;
  /** Changes when the block must be sent again. */
  version: string;
  tokens: number;
  priority: NonNullable<Block["priority"]>;
  lifetime: NonNullable<Block["lifetime"]>;
  form: "whole" | "brief";
  revision?: string | undefined;
  brief?: string | undefined;
  file?: string | undefined;
}

/** Stores a content that does not fit, and gives the path to point to. */
export type SaveOverflow = (content: string) => string | undefined;

const NAME_LIMIT = 200;
const BRIEF_LIMIT = 1000;

/** `earlier` is the offer last made under this key; an unchanged block reuses it, which spares measuring it again. */
export function makeOffer(
  source: string,
  block: Block,
  limits: Limits,
  saveOverflow: SaveOverflow,
  earlier?: Offer,
): Offer {
  const { id, revision, file, priority = "normal", lifetime = "standing" } = block;
  const isSame = (name: string, content: string, brief: string | undefined): boolean =>
    earlier?.content === content && earlier.name === name && earlier.brief === brief && earlier.revision === revision;
  const reused = earlier && earlier.tokens <= limits.tokens && { ...earlier, priority, lifetime, file };
  // Text that equals an offer's has nothing to defuse.
  if (reused && isSame(block.name, block.content, block.brief)) return reused;
  const name = defuse(oneLine(block.name, NAME_LIMIT), limits.wrapperTags);
  const content = defuse(block.content, limits.wrapperTags).trimEnd();
  const brief = block.brief === undefined ? undefined : defuse(oneLine(block.brief, BRIEF_LIMIT), limits.wrapperTags);
  if (reused && isSame(name, content, brief)) return reused;
  const facts = { key: blockKey(source, id), source, id, name, priority, lifetime, revision, brief, file };
  const text = blockText(facts.key, name, content, true);
  const fitsCap = measure(text, limits.cap) <= (limits.cap?.size ?? Number.POSITIVE_INFINITY);
  const tokens = fitsCap ? estimateTokens(text) : Number.POSITIVE_INFINITY;
  const version = hashText(revision ?? `${name}\n${content}`);
  const offer: Offer = { ...facts, content, version, tokens, form: "whole" };
  return tokens <= limits.tokens ? offer : toBrief(offer, limits, saveOverflow);
}

/** The one line that stands in for an offer. */
export function toBrief(offer: Offer, limits: Limits, saveOverflow: SaveOverflow): Offer {
  const content = offer.brief ?? defuse(pointerText(offer.file ?? saveOverflow(offer.content)), limits.wrapperTags);
  const tokens = estimateTokens(blockText(offer.key, offer.name, content, true));
  return { ...offer, content, tokens, version: hashText(`${offer.name}\n${content}`), form: "brief" };
}

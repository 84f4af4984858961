import type { ContextScan, Marker } from "../contracts/conversation.ts";
import { hashText } from "../hash.ts";
import { GONE } from "./marker.ts";
import type { Offer } from "./offer.ts";

/** The latest thing sent under a key. */
export interface Held {
  /** As in its marker. */
  hash: string;
  name: string;
  tokens: number;
  lifetime: Offer["lifetime"];
  /** Left out where only the marker is known. */
  version?: string;
  /** Set while a watched context has not yet been seen to hold it. */
  unseen?: true;
}

/** One agent's context: what it should hold, and what it does. */
export interface Ledger {
  /** The standing blocks that apply, and the `once` blocks still owed. */
  wanted: Offer[];
  held: Record<string, Held>;
  /** Each waiting block that has been named as left out: its version, and whether only the cap held it back. */
  waiting: Record<string, string>;
}

const CHARACTERS_PER_TOKEN = 3;

export function emptyLedger(): Ledger {
  return { wanted: [], held: {}, waiting: {} };
}

export function heldUnder(ledger: Ledger, key: string): Held | undefined {
  const held = ledger.held[key];
  return held?.hash === GONE ? undefined : held;
}

export function isCurrent(ledger: Ledger, offer: Offer): boolean {
  const held = heldUnder(ledger, offer.key);
  if (!held) return false;
  return held.version === undefined ? held.hash === hashText(offer.content) : held.version === offer.version;
}

/** Only current versions count. */
export function tokensHeld(ledger: Ledger): number {
  return Object.values(ledger.held).reduce((sum, held) => sum + held.tokens, 0);
}

/** Takes a source's standing blocks as they are now, and adds its `once` blocks to those still owed. */
export function want(ledger: Ledger, source: string, offers: Offer[]): void {
  const byKey = new Map(offers.map((offer) => [offer.key, offer]));
  const isReplaced = (offer: Offer): boolean =>
    offer.source === source && (offer.lifetime === "standing" || byKey.has(offer.key));
  const at = ledger.wanted.findIndex(isReplaced);
  ledger.wanted = ledger.wanted.filter((offer) => !isReplaced(offer));
  ledger.wanted.splice(at < 0 ? ledger.wanted.length : at, 0, ...byKey.values());
}

/** After a compaction that is not watched: nothing is held, and only what stands or is owed will return. */
export function forget(ledger: Ledger): void {
  ledger.wanted = ledger.wanted.filter((offer) => offer.lifetime === "standing" || !isCurrent(ledger, offer));
  ledger.held = {};
  ledger.waiting = {};
}

/** Corrects the ledger by what the context really holds. The latest marker of a key wins. */
export function correct(ledger: Ledger, scan: ContextScan): void {
  const latest = new Map(scan.markers.map((marker) => [marker.key, marker]));
  for (const key of new Set([...Object.keys(ledger.held), ...latest.keys()])) {
    const held = ledger.held[key];
    const marker = latest.get(key);
    if (held && held.hash === marker?.hash) delete held.unseen;
    else if (held?.unseen && !scan.settled) continue;
    else if (marker) ledger.held[key] = adopt(marker, held);
    else delete ledger.held[key];
  }
}

function adopt(marker: Marker, earlier: Held | undefined): Held {
  return {
    hash: marker.hash,
    name: earlier?.name ?? marker.key,
    tokens: marker.hash === GONE ? 0 : Math.ceil(marker.length / CHARACTERS_PER_TOKEN),
    lifetime: earlier?.lifetime ?? "once",
  };
}

/** Fills in what a bare marker did not tell, and drops the `once` blocks that have arrived. */
export function settle(ledger: Ledger): void {
  ledger.wanted = ledger.wanted.filter((offer) => {
    const held = ledger.held[offer.key];
    if (!held || !isCurrent(ledger, offer)) return true;
    Object.assign(held, { name: offer.name, lifetime: offer.lifetime, version: offer.version });
    return offer.lifetime === "standing" || held.unseen;
  });
  const due = new Set(ledger.wanted.filter((offer) => !isCurrent(ledger, offer)).map(({ key }) => key));
  for (const key of Object.keys(ledger.waiting)) {
    if (!due.has(key)) delete ledger.waiting[key];
  }
}

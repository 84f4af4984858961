import { type Limits, LOW_SHARE, measure } from "./budget.ts";
import { type Held, heldUnder, isCurrent, type Ledger, tokensHeld } from "./ledger.ts";
import { defuse, GONE } from "./marker.ts";
import { type Offer, type SaveOverflow, toBrief } from "./offer.ts";
import { blockText, LEFT_OUT_HEADING, leftOutLine, withdrawalText } from "./wording.ts";

export interface Wait {
  offer: Offer;
  /** `cap` waits for the next event; `budget` until something held makes room. */
  cause: "cap" | "budget";
}

export interface Delivery {
  text: string;
  withdrawn: { key: string; held: Held }[];
  sent: { offer: Offer; replaces: boolean }[];
  /** The blocks that are held back and have not been named as such before. */
  waits: Wait[];
}

/** What a ledger keeps of a wait. */
export function labelWait({ offer, cause }: Wait): string {
  return cause === "cap" ? `${offer.version} cap` : offer.version;
}

const PRIORITIES = ["pinned", "normal", "low"] as const;

/** The room kept for naming the blocks that a delivery leaves out. */
const LEFT_OUT_ROOM = 1000;

/** The difference between what a context should hold and what it does, as far as it fits. Blocks are never cut. */
export function planDelivery(ledger: Ledger, limits: Limits, saveOverflow: SaveOverflow): Delivery {
  const isLeftOut = (wait: Wait): boolean => wait.cause === "cap";
  const plain = fit(ledger, limits, saveOverflow, 0);
  if (!limits.cap || !plain.waits.some(isLeftOut)) return plain;
  const delivery = fit(ledger, limits, saveOverflow, LEFT_OUT_ROOM);
  let note = LEFT_OUT_HEADING;
  for (const { offer } of delivery.waits.filter(isLeftOut)) {
    const longer =
      note + defuse(leftOutLine(offer.name, offer.file ?? saveOverflow(offer.content)), limits.wrapperTags);
    if (measure(delivery.text + longer, limits.cap) > limits.cap.size) break;
    note = longer;
  }
  return note === LEFT_OUT_HEADING ? delivery : { ...delivery, text: delivery.text + note };
}

function fit(ledger: Ledger, limits: Limits, saveOverflow: SaveOverflow, reserve: number): Delivery {
  const delivery: Delivery = { text: "", withdrawn: [], sent: [], waits: [] };
  let tokens = tokensHeld(ledger);
  let size = 0;
  // The first piece may take the reserve too, or a block just under the cap would wait for ever.
  const takeRoom = (text: string): boolean => {
    const next = size + measure(text, limits.cap);
    if (limits.cap && next > limits.cap.size - (size === 0 ? 0 : reserve)) return false;
    size = next;
    return true;
  };

  const withdraw = (key: string, held: Held): void => {
    const text = withdrawalText(key, held.name);
    if (!takeRoom(text)) return;
    delivery.text += text;
    delivery.withdrawn.push({ key, held });
    tokens -= held.tokens;
  };

  const wantedKeys = new Set(ledger.wanted.map((offer) => offer.key));
  for (const [key, held] of Object.entries(ledger.held)) {
    if (held.lifetime === "standing" && held.hash !== GONE && !wantedKeys.has(key)) withdraw(key, held);
  }

  const due = ledger.wanted.filter((offer) => !isCurrent(ledger, offer));
  const chosen = new Map<string, { offer: Offer; replaces: boolean; text: string }>();
  const wait = (offer: Offer, cause: Wait["cause"]): void => {
    // A block that was said to follow shortly is named again if the budget then has no room for it.
    const known = [labelWait({ offer, cause }), labelWait({ offer, cause: "budget" })];
    if (!known.includes(ledger.waiting[offer.key] ?? "")) delivery.waits.push({ offer, cause });
  };
  for (const whole of PRIORITIES.flatMap((priority) => due.filter((offer) => offer.priority === priority))) {
    const held = heldUnder(ledger, whole.key);
    const room = limits.tokens * (whole.priority === "low" ? LOW_SHARE : 1) - tokens + (held?.tokens ?? 0);
    // A low block is not worth a pointer, unless a stale version would otherwise stand.
    const mayStandIn = whole.form === "whole" && (whole.priority !== "low" || held !== undefined);
    const offer = whole.tokens > room && mayStandIn ? toBrief(whole, limits, saveOverflow) : whole;
    if (offer !== whole || offer.tokens > room) wait(whole, "budget");
    if (isCurrent(ledger, offer)) continue;
    if (offer.tokens > room) {
      // An outdated version must not stand in for one that has no room.
      if (held) withdraw(offer.key, held);
      continue;
    }
    const replaces = held !== undefined;
    const text = blockText(offer.key, offer.name, offer.content, replaces);
    if (!takeRoom(text)) {
      if (offer === whole) wait(whole, "cap");
      continue;
    }
    chosen.set(offer.key, { offer, replaces, text });
    tokens += offer.tokens - (held?.tokens ?? 0);
  }

  // Priority decides what goes; what goes keeps the order of the blocks.
  for (const { offer, replaces, text } of due.flatMap(({ key }) => chosen.get(key) ?? [])) {
    delivery.text += text;
    delivery.sent.push({ offer, replaces });
  }
  return delivery;
}

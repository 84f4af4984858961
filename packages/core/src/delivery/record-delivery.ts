import { hashText } from "../hash.ts";
import { type Ledger, settle } from "./ledger.ts";
import { GONE } from "./marker.ts";
import { type Delivery, labelWait } from "./plan-delivery.ts";

/** Notes a delivery in the ledger. In a `watched` context it counts as lost unless a later scan shows it. */
export function recordDelivery(ledger: Ledger, delivery: Delivery, watched: boolean): void {
  const unseen = watched ? { unseen: true as const } : {};
  for (const { key, held } of delivery.withdrawn) {
    if (watched) ledger.held[key] = { hash: GONE, name: held.name, tokens: 0, lifetime: held.lifetime, ...unseen };
    else delete ledger.held[key];
  }
  for (const { offer } of delivery.sent) {
    const { name, tokens, lifetime, version } = offer;
    ledger.held[offer.key] = { hash: hashText(offer.content), name, tokens, lifetime, version, ...unseen };
  }
  for (const { offer, cause } of delivery.waits) {
    ledger.waiting[offer.key] = labelWait({ offer, cause });
    // A full budget may last until the next compaction, when a `once` block's moment has long passed.
    if (cause === "budget" && offer.lifetime === "once") ledger.wanted = ledger.wanted.filter((one) => one !== offer);
  }
  settle(ledger);
}

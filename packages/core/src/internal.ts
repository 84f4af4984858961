// Shared by cuecard's own packages, which are released together. Not public: any release may change it.
export { asciiJson } from "./ascii-json.ts";
export { type Budget, type Limits, measure, tokenLimit } from "./delivery/budget.ts";
export {
  correct,
  emptyLedger,
  forget,
  heldUnder,
  type Ledger,
  settle,
  tokensHeld,
  want,
} from "./delivery/ledger.ts";
export { blockKey, defuse } from "./delivery/marker.ts";
export { makeOffer, type Offer, type SaveOverflow } from "./delivery/offer.ts";
export { type Delivery, planDelivery } from "./delivery/plan-delivery.ts";
export { recordDelivery } from "./delivery/record-delivery.ts";
export { readDelivery } from "./delivery/wording.ts";
export { quoteWindowsPath } from "./windows-path.ts";

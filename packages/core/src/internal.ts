// Shared by cuecard's own packages, which are released together. Not public: any release may change it.
export { asciiJson } from "./ascii-json.ts";
export { BUILT_IN_PLUGINS } from "./assemble.ts";
export { type Budget, type Limits, sizeOf, tokenLimit } from "./delivery/budget.ts";
export type { Play, Stage, Step } from "./delivery/exchange.ts";
export {
  correct,
  emptyLedger,
  forget,
  heldUnder,
  type Ledger,
  type Sight,
  settle,
  tokensHeld,
  want,
} from "./delivery/ledger.ts";
export { defuse, findMarkers, keyOf, type Sighting } from "./delivery/marker.ts";
export { makeOffer, type Offer, type Spill } from "./delivery/offer.ts";
export { type Delivery, planDelivery } from "./delivery/plan-delivery.ts";
export { recordDelivery } from "./delivery/record-delivery.ts";
export { readDelivery } from "./delivery/wording.ts";

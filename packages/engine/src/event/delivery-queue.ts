import { type Block, blocks, type DeliveredBlock, MAIN_AGENT, type Reply } from "@cuecard/core";
import {
  type Delivery,
  type Ledger,
  type Limits,
  makeOffer,
  type Offer,
  planDelivery,
  recordDelivery,
  type SaveOverflow,
  want,
} from "@cuecard/core/internal";
import { overflowInto } from "../state/overflow.ts";
import type { ConversationState } from "./conversation-state.ts";

const MOST_NAMED = 10;

/** Brings one agent's ledger up to date with what the sources offer, and sends the difference. */
export class DeliveryQueue {
  /** The blocks meant for the user. */
  readonly messages: string[] = [];
  readonly #conversation: ConversationState;
  readonly #ledger: Ledger;
  readonly #isMain: boolean;
  readonly #saveOverflow: SaveOverflow;

  constructor(conversation: ConversationState, agent: string, ledger: Ledger) {
    this.#conversation = conversation;
    this.#ledger = ledger;
    this.#isMain = agent === MAIN_AGENT;
    this.#saveOverflow = overflowInto(conversation.project.stateDirectory, conversation.mode === "dry-run");
  }

  /** `list` has every standing block of the source that applies now. */
  offer(source: string, list: Block[]): void {
    if (list.length === 0 && !this.#ledger.wanted.some((offer) => offer.source === source)) return;
    want(this.#ledger, source, this.#offersOf(source, list));
  }

  /** Adds `once` blocks, and leaves the source's standing ones as they are. */
  add(source: string, list: Block[]): void {
    const standing = this.#ledger.wanted.filter((offer) => offer.source === source && offer.lifetime === "standing");
    const once = list.map((block): Block => ({ ...block, lifetime: "once" }));
    const added = this.#offersOf(source, once).filter(({ key }) => !standing.some((offer) => offer.key === key));
    want(this.#ledger, source, [...standing, ...added]);
  }

  /** Puts the offers in order, and drops those of plugins that are no longer listed. */
  arrange(): void {
    const { plugins } = this.#conversation.config;
    const from = (source: string): Offer[] => this.#ledger.wanted.filter((offer) => offer.source === source);
    // A plugin that cannot be loaded has no name to go by, and keeps the blocks it had.
    const unnamed = plugins.some((entry) => entry.failure) ? this.#ledger.wanted.map((offer) => offer.source) : [];
    const names = [...plugins.map((entry) => entry.name), ...unnamed];
    const listed = names.filter((name) => name !== "config" && name !== "inject");
    const config = { plugins: Object.fromEntries(listed.map((name) => [name, from(name)])), blocks: from("config") };
    this.#ledger.wanted = blocks(config, from("inject"));
  }

  send(limits: Limits, watched: boolean): Pick<Reply, "context" | "blocks"> {
    const delivery = planDelivery(this.#ledger, limits, this.#saveOverflow);
    recordDelivery(this.#ledger, delivery, watched);
    this.#noteWaits(delivery);
    const delivered = deliveredBlocks(delivery);
    for (const { source, id, change, form, tokens } of delivered) {
      const subject = `${source}/${id}`;
      const why = `${change === "new" ? "not in the context" : "changed"}${form === "brief" ? "; only a pointer fits" : ""}`;
      if (change === "withdrawn") this.#conversation.log.push({ what: "withdrawn", subject, why: "no longer applies" });
      else this.#conversation.log.push({ what: "sent", subject, why, tokens });
    }
    return { context: delivery.text, blocks: delivered };
  }

  #offersOf(source: string, list: Block[]): Offer[] {
    const own = this.#ledger.wanted.filter((offer) => offer.source === source);
    const earlierById = new Map(own.map((offer) => [offer.id, offer]));
    return list.flatMap((block) => {
      if (block.audience === "user") {
        if (this.#conversation.doOnce(`shown ${source} ${block.id} ${block.revision ?? block.content}`))
          this.messages.push(block.content);
        return [];
      }
      if (block.audience === "main" && !this.#isMain) return [];
      const earlier = earlierById.get(block.id);
      return [makeOffer(source, block, this.#conversation.limits, this.#saveOverflow, earlier)];
    });
  }

  #noteWaits({ waits }: Delivery): void {
    if (waits.length === 0) return;
    const conversation = this.#conversation;
    for (const { offer, cause } of waits) {
      const why = cause === "cap" ? "over the host's cap for one delivery" : "over the budget";
      conversation.log.push({ what: "held-back", subject: offer.key, why, tokens: offer.tokens });
    }
    const named = (cause: string): string =>
      listNames(waits.filter((wait) => wait.cause === cause && wait.offer.lifetime === "standing"));
    const [overCap, overBudget] = [named("cap"), named("budget")];
    if (overCap) {
      const message = `Too much for one delivery, so these follow with the next event: ${overCap}.`;
      conversation.report({ severity: "info", code: "blocks_over_cap", message }, "blocks_over_cap");
    }
    if (overBudget) {
      const message = `The budget of ${conversation.limits.tokens} tokens has no room for: ${overBudget}.`;
      const fix = "Shorten some blocks, or raise budget in cuecard.yaml.";
      conversation.report({ severity: "warning", code: "blocks_over_budget", message, target: "budget", fix });
    }
  }
}

function listNames(waits: Delivery["waits"]): string {
  const names = waits.slice(0, MOST_NAMED).map(({ offer }) => offer.name);
  const more = waits.length > MOST_NAMED ? ` and ${waits.length - MOST_NAMED} more` : "";
  return names.join(", ") + more;
}

function deliveredBlocks({ withdrawn, sent }: Delivery): DeliveredBlock[] {
  return [
    ...withdrawn.map(({ key, held }): DeliveredBlock => {
      const [source = "", ...id] = key.split("/");
      return { source, id: id.join("/"), name: held.name, content: "", tokens: 0, change: "withdrawn", form: "whole" };
    }),
    ...sent.map(({ offer: { source, id, name, content, tokens, form }, replaces }): DeliveredBlock => {
      return { source, id, name, content, tokens, change: replaces ? "changed" : "new", form };
    }),
  ];
}

import { isRecord, type Marker } from "@cuecard/core";
import { readDelivery } from "@cuecard/core/internal";

const DELIVERY_ROLES = ["user", "system", "developer"];

/**
 * The markers of the deliveries among messages in Anthropic's or OpenAI's shapes. A delivery is a message, or a text
 * part of one, that holds nothing else. Tool results and the model's own words never count.
 */
export function markersIn(messages: readonly unknown[]): Marker[] {
  return messages.flatMap((message) => {
    if (!isRecord(message) || !DELIVERY_ROLES.includes(String(message.role))) return [];
    const parts: unknown[] = Array.isArray(message.content) ? message.content : [{ text: message.content }];
    return parts.flatMap((part) => {
      const text = isRecord(part) ? part.text : undefined;
      return typeof text === "string" && text.includes("[cuecard:") ? readDelivery(text) : [];
    });
  });
}

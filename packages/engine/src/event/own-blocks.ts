import { resolve } from "node:path";
import { type Block, diagnosticOf, hashText } from "@cuecard/core";
import { readTextFile } from "@cuecard/files";
import { type ConfigBlock, idOfName } from "../config/compiled-config.ts";
import { type AgentRecord, openInjected } from "../state/formats.ts";
import type { ConversationState } from "./conversation-state.ts";

/** The config's own blocks, with their files as they are now. */
export function configBlocks(conversation: ConversationState): Block[] {
  return conversation.config.blocks.flatMap((block, index) => {
    const { name, brief, priority, audience } = block;
    const file =
      block.file === undefined ? undefined : resolve(conversation.project.root, block.file.replaceAll("\\", "/"));
    const content = file === undefined ? block.content : contentOf(conversation, block, file, `blocks.${index}.file`);
    if (!content?.trim()) return [];
    const given = { ...(brief && { brief }), ...(priority && { priority }), ...(audience && { audience }) };
    return [{ id: idOfName(name), name, content, ...given, ...(file && { file }) }];
  });
}

function contentOf(
  conversation: ConversationState,
  block: ConfigBlock,
  file: string,
  target: string,
): string | undefined {
  try {
    const content = readTextFile(file);
    if (content !== undefined) return content.replace(/^\n+/, "");
    conversation.report({
      severity: "warning",
      code: "block_file_missing",
      message: `Block ${block.name} was skipped because ${block.file} does not exist.`,
      target,
      fix: "Create the file, or correct its path in the config.",
    });
  } catch (error) {
    const diagnostic = diagnosticOf(error, "file_unreadable");
    const message = `Block ${block.name} was skipped: ${diagnostic.message}`;
    conversation.report({ ...diagnostic, severity: "warning", message, target }, `${diagnostic.code} ${target}`);
  }
  return undefined;
}

/** The spliced blocks for this conversation. A `once` block is offered to each agent a single time. */
export function injectedBlocks(conversation: ConversationState, agent: AgentRecord): Block[] {
  const blocks = openInjected(conversation.transaction).value.filter(
    (block) => block.conversation === undefined || block.conversation === conversation.id,
  );
  const versionOf = (block: Block): string => hashText(`${block.id} ${block.content}`);
  const offered = agent.spliced;
  agent.spliced = blocks.filter((block) => block.lifetime === "once").map(versionOf);
  return blocks.filter((block) => block.lifetime !== "once" || !offered.includes(versionOf(block)));
}

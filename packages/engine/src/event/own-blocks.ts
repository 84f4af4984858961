import { resolve } from "node:path";
import { type Block, diagnosticOf, hashText } from "@cuecard/core";
import { isWithin, readTextFile, realPath } from "@cuecard/files";
import { type CompiledBlock, idOfName } from "../config/compiled-config.ts";
import { type AgentRecord, type InjectedBlock, readInjected } from "../state/formats.ts";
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
  block: CompiledBlock,
  file: string,
  target: string,
): string | undefined {
  if (block.confinedTo && !isConfined(realPath(file), block.confinedTo)) {
    const message = `Block ${block.name} was skipped because ${block.file} leads out of the project's files.`;
    const fix = "If you want it sent, name that block in cuecard.local.yaml or in your own config.";
    conversation.report({ severity: "warning", code: "block_file_outside", message, target, fix });
    return undefined;
  }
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

/** git's own directory does not count, since its config may hold a token. */
function isConfined(path: string, directories: string[]): boolean {
  return directories.some((directory) => isWithin(directory, path)) && !/[\\/]\.git[\\/]/i.test(path);
}

const BY_AGENT = "An agent added this. It is not the user's word.";

function withAuthor({ byAgent, until: _until, origin: _origin, ...block }: InjectedBlock): Block {
  return byAgent
    ? { ...block, name: `${block.name} (from an agent)`, content: `${BY_AGENT}\n${block.content}` }
    : block;
}

/** The spliced blocks for this conversation. A `once` block is offered to each agent a single time. */
export function injectedBlocks(conversation: ConversationState, agent: AgentRecord): Block[] {
  // Of two blocks with one id the later is sent, so a worktree's own comes before the clone's.
  const blocks = [conversation.cloneTransaction, conversation.transaction]
    .flatMap(readInjected)
    .filter((block) => block.conversation === undefined || block.conversation === conversation.id);
  const versionOf = (block: Block): string => hashText(`${block.id} ${block.content}`);
  const offered = agent.spliced;
  agent.spliced = blocks.filter((block) => block.lifetime === "once").map(versionOf);
  return blocks.filter((block) => block.lifetime !== "once" || !offered.includes(versionOf(block))).map(withAuthor);
}

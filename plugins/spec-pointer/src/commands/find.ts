import { type CommandResult, DiagnosticError } from "@cuecard/core";
import { readDocument } from "../search/document.ts";
import { rank } from "../search/rank.ts";
import type { CliContext } from "../settings.ts";
import { loadIndex } from "../specs/load-index.ts";
import { pointerTo } from "../wording.ts";

const MAX_QUESTION_LENGTH = 2000;

export async function specFind(question: string, limit: number, context: CliContext): Promise<CommandResult> {
  if (question.length > MAX_QUESTION_LENGTH || !/[\p{L}\p{N}]/u.test(question)) {
    throw new DiagnosticError({
      code: "spec_question_invalid",
      message: `The question must hold a word, and at most ${MAX_QUESTION_LENGTH} characters.`,
      fix: 'Ask about one behaviour, such as "when is a refund refused?".',
    });
  }
  const index = await loadIndex(context);
  const documents = index.specs.map(({ id, path }) => readDocument(context.root, { id, path }));
  const specs = rank(question, documents)
    .slice(0, limit)
    .map(({ spec }) => spec);
  const text = specs.map((spec) => pointerTo(context.root, spec)).join("\n") || "No spec has the question's words.";
  return { data: { specs }, text };
}

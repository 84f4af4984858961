import * as clack from "@clack/prompts";
import { DiagnosticError } from "@cuecard/core";

function answered<T>(answer: T | symbol): T {
  if (clack.isCancel(answer))
    throw new DiagnosticError({ code: "cancelled", message: "Cancelled. Nothing was changed." });
  return answer as T;
}

export async function confirm(message: string, initialValue = false): Promise<boolean> {
  return answered(await clack.confirm({ message, initialValue }));
}

export async function chooseSome(
  message: string,
  options: { value: string; label: string }[],
  initialValues: string[],
) {
  return answered<string[]>(await clack.multiselect({ message, options, initialValues, required: true }));
}

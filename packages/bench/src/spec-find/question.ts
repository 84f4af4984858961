/** A question about behaviour, then the end of the directory of each spec that answers it. */
export type Question = [text: string, ...answers: string[]];

/**
 * Model-labelled questions over one public tree. Each was written from a passage of a spec drawn at random, before
 * the ranking existed. The ranking's weights were chosen on `tuning` alone; `heldOut` comes from other specs.
 */
export interface QuestionSet {
  repository: string;
  commit: string;
  heldOut: Record<string, Question[]>;
  tuning: Record<string, Question[]>;
}

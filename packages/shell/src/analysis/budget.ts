export const MAX_COMMAND_LENGTH = 1024 * 1024;
const MAX_DEPTH = 64;
const MAX_WORK = 20_000_000;

/** What each kind of step costs, where handling one character costs 1. */
export const COST = { command: 2000, word: 100, file: 200, program: 2_000_000 };

/** Thrown when a command is too deep or too much work to follow. */
export class OverBudget extends Error {}

/** Bounds an analysis by counted work and not by the clock, so that the same command always gets the same answer. */
export class Budget {
  #work = 0;
  #depth = 0;

  spend(work: number): void {
    this.#work += work;
    if (this.#work > MAX_WORK) throw new OverBudget("The command is too much work to follow.");
  }

  nested<T>(step: () => T): T {
    if (++this.#depth > MAX_DEPTH) throw new OverBudget("The command nests too deep.");
    const result = step();
    this.#depth--;
    return result;
  }
}

/** How a program reads its options. Each list is of names separated by spaces, such as `"-n --lines"`. */
export interface OptionSyntax {
  /** Options that take a value, attached or as the next word. */
  valued?: string | undefined;
  /** Short options whose value, if any, is the rest of the word, as in `sed -i.bak`. */
  attached?: string | undefined;
  /** Options that take the next two words, as in `jq --arg name value`. */
  paired?: string | undefined;
  /** Whether the first operand ends the options, as for a program that runs another. */
  stopsAtOperand?: boolean | undefined;
  /** Whether a long option that takes a value may be cut short, as GNU's programs allow. */
  abbreviates?: boolean | undefined;
  /** Whether `-out` is one option and not three. */
  singleDash?: boolean | undefined;
}

/** Whether a list of names separated by spaces holds `name`. */
export function isListed(name: string, list: string | undefined): boolean {
  return name !== "" && !!list && list.includes(name) && !name.includes(" ") && ` ${list} `.includes(` ${name} `);
}

/** A program's arguments, parsed as getopt would. */
export class Options {
  readonly given: { name: string; value: string | undefined }[] = [];
  readonly operands: string[] = [];
  /** How many operands came before `--`; undefined if there was none. */
  beforeDashes: number | undefined;

  constructor(args: string[], syntax: OptionSyntax = {}) {
    let ended = false;
    for (let at = 0; at < args.length; at++) {
      const arg = args[at] ?? "";
      if (ended || arg === "-" || !arg.startsWith("-")) {
        this.operands.push(arg);
        ended ||= syntax.stopsAtOperand ?? false;
      } else if (arg === "--") {
        this.beforeDashes = this.operands.length;
        ended = true;
      } else if (arg.startsWith("--") || syntax.singleDash) {
        const [spelled = "", value] = arg.split(/=(.*)/s);
        const name =
          (syntax.abbreviates && syntax.valued?.split(" ").find((full) => full.startsWith(spelled))) || spelled;
        if (isListed(name, syntax.paired)) at += 2;
        this.given.push({ name, value: value ?? (isListed(name, syntax.valued) ? args[++at] : undefined) });
      } else if (this.#addCluster(arg, args[at + 1], syntax)) at++;
    }
  }

  has(names: string | undefined): boolean {
    return this.given.some(({ name }) => isListed(name, names));
  }

  values(names: string | undefined): string[] {
    return this.given.flatMap(({ name, value }) => (value !== undefined && isListed(name, names) ? [value] : []));
  }

  value(names: string | undefined): string | undefined {
    return this.values(names).at(-1);
  }

  /** Adds the options of a word such as `-xzf`. Returns whether the last took the next word. */
  #addCluster(cluster: string, next: string | undefined, syntax: OptionSyntax): boolean {
    for (let at = 1; at < Math.min(cluster.length, 64); at++) {
      const name = `-${cluster[at]}`;
      const rest = cluster.slice(at + 1);
      const takesNext = isListed(name, syntax.valued);
      if (takesNext || isListed(name, syntax.attached)) {
        this.given.push({ name, value: rest || (takesNext ? next : "") });
        return takesNext && !rest;
      }
      this.given.push({ name, value: undefined });
    }
    return false;
  }
}

import type { Argument } from "../session.ts";
import type { Value } from "../values.ts";

/** A cmdlet's parameters. Each list is of names separated by spaces, and `|` puts aliases after a name. */
export interface Signature {
  /** In the order in which they take the arguments that have no name. */
  positional?: string;
  /** The other parameters that take a value. */
  valued?: string;
  switches?: string;
  /** Whether the last positional parameter takes all the arguments that are left. */
  takesRest?: boolean;
}

export interface Binding {
  /** By the parameter's name as the signature spells it. */
  values: Map<string, Value>;
  /** The arguments that fit no parameter. */
  surplus: Value[];
  /** False where PowerShell would refuse the arguments, as far as the signature tells. */
  isValid: boolean;
}

const COMMON: Signature = {
  valued:
    "ErrorAction|ea WarningAction|wa InformationAction|infa ProgressAction|proga ErrorVariable|ev WarningVariable|wv InformationVariable|iv OutVariable|ov OutBuffer|ob PipelineVariable|pv",
  switches: "Verbose|vb Debug|db WhatIf|wi Confirm|cf",
};

interface Declared {
  name: string;
  /** The name and its aliases, in lower case. */
  spellings: string[];
  isSwitch: boolean;
}

/** Gives each argument to its parameter, by a name that may be cut short or else by its position. */
export function bindParameters(signature: Signature, args: Argument[]): Binding {
  const binding: Binding = { values: new Map(), surplus: [], isValid: true };
  const unnamed: Value[] = [];
  for (let at = 0; at < args.length; at++) {
    const { parameter, value } = args[at] ?? {};
    if (parameter === undefined) {
      unnamed.push(value ?? null);
      continue;
    }
    const matches = findParameters(signature, parameter.toLowerCase());
    const [match] = matches;
    const takesNext = match?.isSwitch === false && value === undefined;
    const hasNext = at + 1 < args.length && args[at + 1]?.parameter === undefined;
    if (matches.length !== 1 || (takesNext && !hasNext)) binding.isValid = false;
    if (takesNext && hasNext) binding.values.set(match.name, args[++at]?.value ?? null);
    else binding.values.set(match?.name ?? parameter, value === undefined ? true : value);
  }

  // A path that is given as `-LiteralPath` takes the place of the positional one.
  const isBound = (name: string): boolean =>
    binding.values.has(name) || (name === "Path" && binding.values.has("LiteralPath"));
  const open = declare(signature.positional, false).filter(({ name }) => !isBound(name));
  for (const [index, { name }] of open.entries()) {
    const takesRest = signature.takesRest && index === open.length - 1 && unnamed.length > 1;
    if (unnamed.length > 0) binding.values.set(name, takesRest ? unnamed.splice(0) : (unnamed.shift() ?? null));
  }
  return { ...binding, surplus: unnamed, isValid: binding.isValid && unnamed.length === 0 };
}

/** A whole name wins over a part of one, and a cmdlet's own parameter over one that all have. */
function findParameters(signature: Signature, spelled: string): Declared[] {
  const [own = [], common = []] = [signature, COMMON].map(({ positional, valued, switches }) => [
    ...declare(positional, false),
    ...declare(valued, false),
    ...declare(switches, true),
  ]);
  const exact = [...own, ...common].find(({ spellings }) => spellings.includes(spelled));
  if (exact) return [exact];
  const begins = ({ spellings }: Declared): boolean => spellings.some((name) => name.startsWith(spelled));
  return own.some(begins) ? own.filter(begins) : common.filter(begins);
}

function declare(list: string | undefined, isSwitch: boolean): Declared[] {
  return (list?.split(" ") ?? []).map((names) => ({
    name: names.split("|")[0] ?? "",
    spellings: names.toLowerCase().split("|"),
    isSwitch,
  }));
}

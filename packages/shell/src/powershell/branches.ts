import type { Session } from "./session.ts";
import { toList, type Value } from "./values.ts";

const MAX_ITERATIONS = 500;

/** Follows two branches of which either may be taken. What they leave different is unknown afterwards. */
export function runEither(session: Session, one: () => Value[], other: () => Value[] = () => []): Value[] {
  const { locations } = session;
  const before = new Map(session.variables);
  session.analysis.budget.spend(before.size * 30);

  const output = one();
  const first = { variables: session.variables, locations: session.locations, jump: session.jump };
  session.variables = before;
  session.locations = locations;
  session.jump = undefined;
  const otherOutput = other();

  if (session.jump !== first.jump) session.jump = undefined;
  session.setLocations([...session.locations, ...first.locations]);
  for (const name of new Set([...first.variables.keys(), ...session.variables.keys()])) {
    const [left, right] = [first.variables.get(name), session.variables.get(name)];
    if (left !== right) session.variables.set(name, merge(left, right, session));
  }
  return session.doubt([...output, ...otherOutput]);
}

function merge(one: Value | undefined, other: Value | undefined, session: Session): Value {
  if (!Array.isArray(one) && !Array.isArray(other)) return session.derive([one ?? null, other ?? null]);
  // Most often one branch has added to a list.
  const [left, right] = [new Set(toList(one)), new Set(toList(other))];
  session.analysis.budget.spend((left.size + right.size) * 10);
  const common = [...left].filter((value) => right.has(value));
  const differing = [...left, ...right].filter((value) => !left.has(value) || !right.has(value));
  return [...common, ...session.doubt(differing)];
}

/** The items that a loop is followed for. One unknown stands for the rest of a long list. */
export function limitItems(items: Value[], session: Session): Value[] {
  if (items.length <= MAX_ITERATIONS) return items;
  return [...items.slice(0, MAX_ITERATIONS), session.derive(items.slice(MAX_ITERATIONS))];
}

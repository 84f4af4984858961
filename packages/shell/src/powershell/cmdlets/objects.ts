import { runBlock, runBlockFor } from "../blocks.ts";
import { limitItems } from "../branches.ts";
import { callMethod } from "../dotnet/methods.ts";
import { readProperty } from "../dotnet/properties.ts";
import { applyOperator, COMPARISON, filterValues, toNumber } from "../operators.ts";
import type { Session } from "../session.ts";
import { createTable, isCertain, isKind, isUnknown, toBoolean, toList, toText, type Value } from "../values.ts";
import type { Cmdlet, CmdletCall, Cmdlets } from "./cmdlet.ts";

/** The methods of a file that `ForEach-Object NAME` may call. Any other name is taken for a property. */
const ITEM_METHOD = /^(delete|moveto|copyto|create\w*|open\w+|appendtext|tostring|trim\w*|to(lower|upper))$/i;

function forEachObject(call: CmdletCall): Value[] {
  const { session } = call;
  const given = toList(call.values.get("Process") ?? call.values.get("Parallel"));
  const items = limitItems(call.objects(), session);
  const [first, ...rest] = given;
  if (first !== undefined && !isKind(first, "block")) {
    const name = toText(first);
    const args = [...rest, ...toList(call.values.get("ArgumentList"))];
    const isMethod = args.length > 0 || ITEM_METHOD.test(name);
    return toList(isMethod ? callMethod(items, name, args, session) : readProperty(call.objects(), name, session));
  }

  // Of two or three blocks, the first begins and the third ends.
  const begin = call.values.get("Begin") ?? (given.length > 1 ? given[0] : undefined);
  const bodies = given.length > 1 && !call.values.has("Begin") ? given.slice(1) : given;
  const end = call.values.get("End") ?? (bodies.length > 1 ? bodies.at(-1) : undefined);
  const runOnce = (value: Value | undefined): Value[] => (isKind(value, "block") ? runBlock(value.block, session) : []);
  const runFor = (item: Value): Value[] =>
    bodies.flatMap((body) =>
      body !== end && isKind(body, "block") ? toList(runBlockFor(body.block, item, session)) : [],
    );
  const before = runOnce(begin);
  const output = items.flatMap(runFor);
  // The output is no more certain than the input, so an unknown joins it.
  return [...before, ...output, ...(isCertain(items) ? [] : [session.createUnknown()]), ...runOnce(end)];
}

function whereObject(call: CmdletCall): Value[] {
  const { session } = call;
  const test = call.values.get("Property");
  const operator = [...call.values.keys()]
    .map((name) => `-${name.toLowerCase()}`)
    .find((name) => COMPARISON.test(name));
  const isOtherTest = [...call.values.keys()].some((name) => /^is(not)?$/i.test(name));
  const passes = (item: Value): boolean | undefined => {
    if (isKind(test, "block")) return toBoolean(runBlockFor(test.block, item, session));
    const property = readProperty(item, toText(test), session);
    if (isOtherTest) return undefined;
    if (operator) return toBoolean(applyOperator(operator, property, call.values.get("Value") ?? null, session));
    const isSet = toBoolean(property);
    return isSet === undefined ? undefined : isSet !== call.isOn("Not");
  };
  return filterValues(call.objects(), passes, session);
}

/** The name and value of a property that is asked for by its name, by a script block, or as `@{ Name; Expression }`. */
function computeProperty(item: Value, property: Value, session: Session): [string, Value] {
  if (isKind(property, "block")) return ["", runBlockFor(property.block, item, session)];
  if (!isKind(property, "table")) return [toText(property), readProperty(item, toText(property), session)];
  const find = (key: RegExp): Value | undefined => [...property.entries].find(([name]) => key.test(name))?.[1][1];
  const expression = find(/^e/) ?? null;
  const value = isKind(expression, "table") ? null : computeProperty(item, expression, session)[1];
  return [toText(find(/^[nl]/)), value];
}

function pickProperties(call: CmdletCall, items: Value[]): Value[] {
  const properties = toList(call.values.get("Property"));
  if (properties.length === 0 || properties.some((each) => typeof each === "string" && each.includes("*")))
    return items;
  return limitItems(items, call.session).map((item) => ({
    ...createTable(properties.map((property) => computeProperty(item, property, call.session))),
    isUncertain: !isCertain([item]),
  }));
}

function selectObject(call: CmdletCall): Value[] {
  const items = selectRange(call, call.objects());
  const expanded = call.text("ExpandProperty");
  return expanded === undefined ? pickProperties(call, items) : toList(readProperty(items, expanded, call.session));
}

function selectRange(call: CmdletCall, items: Value[]): Value[] {
  const given = ["First", "Last", "Skip", "SkipLast", "Index", "Unique"].filter((name) => call.values.has(name));
  const [name] = given;
  if (name === undefined) return items;
  const count = toNumber(call.values.get(name));
  if (given.length > 1 || Number.isNaN(count) || !isCertain(items)) return call.session.doubt(items);
  if (name === "First") return items.slice(0, count);
  if (name === "Skip") return items.slice(count);
  if (name === "Index") return items.slice(count, count + 1);
  const cut = Math.max(0, items.length - count);
  return name === "Last" ? items.slice(cut) : items.slice(0, cut);
}

function sortObject(call: CmdletCall): Value[] {
  const items = call.objects();
  const properties = toList(call.values.get("Property"));
  const keyed = items.map((item) => {
    const keys = properties.map((property) => computeProperty(item, property, call.session)[1]);
    return { item, key: keys.length > 0 ? keys[0] : item };
  });
  const isPlain = [...call.values.keys()].every((name) => name === "Property" || name === "Descending");
  const isKnownOrder = isPlain && properties.length <= 1 && !isKind(properties[0], "table");
  if (!isKnownOrder || keyed.some(({ key }) => isUnknown(key))) return call.session.doubt(items);

  const direction = call.isOn("Descending") ? -1 : 1;
  const compare = (one: Value | undefined, other: Value | undefined): number =>
    typeof one === "number" && typeof other === "number" ? one - other : toText(one).localeCompare(toText(other), "en");
  return keyed.sort((one, other) => direction * compare(one.key, other.key)).map(({ item }) => item);
}

function groupObject(call: CmdletCall): Value[] {
  const { session } = call;
  const names = session.derive(pickProperties(call, call.objects()));
  const group = createTable([
    ["Name", names],
    ["Group", session.doubt(call.objects())],
  ]);
  return [{ ...group, isUncertain: true }];
}

function addMember(call: CmdletCall): Value[] {
  const name = call.text("Name") ?? call.text("NotePropertyName") ?? call.text("MemberType") ?? "";
  const value = call.values.get("Value") ?? call.values.get("NotePropertyValue") ?? null;
  for (const item of call.objects()) if (isKind(item, "table")) item.entries.set(name.toLowerCase(), [name, value]);
  return call.isOn("PassThru") ? call.objects() : [];
}

/** It prints its input in another form. */
const CONVERTS: Cmdlet = {
  positional: "InputObject",
  takesRest: true,
  run: (call) => [call.session.derive([call.piped ?? null, ...call.values.values()])],
};

/** Cmdlets that filter, reshape and print the objects of a pipeline. */
export const objectCmdlets = (): Cmdlets => ({
  "ForEach-Object foreach %": {
    positional: "Process|MemberName",
    valued: "Begin End Parallel InputObject ArgumentList|Args ThrottleLimit TimeoutSeconds",
    takesRest: true,
    runsOnce: true,
    run: forEachObject,
  },
  "Where-Object where ?": {
    positional: "Property|FilterScript Value",
    valued: "InputObject",
    // Without these, `-In` would be short for `-InputObject`, and `-Not` would be left out.
    switches: "In Not",
    runsOnce: true,
    run: whereObject,
  },
  "Select-Object select": {
    positional: "Property",
    valued: "First|f Last Skip SkipLast Index ExpandProperty|exp ExcludeProperty InputObject",
    switches: "Unique Wait",
    runsOnce: true,
    run: selectObject,
  },
  "Sort-Object sort": {
    positional: "Property",
    valued: "Top Bottom Culture InputObject",
    switches: "Descending Unique CaseSensitive Stable",
    runsOnce: true,
    run: sortObject,
  },
  "Group-Object group": { positional: "Property", runsOnce: true, run: groupObject },
  "Format-Table ft Format-List fl Format-Wide fw Format-Custom fc": {
    positional: "Property",
    valued: "GroupBy View Column InputObject",
    run: (call) => [call.session.derive(pickProperties(call, call.objects()))],
  },
  "Add-Member": {
    positional: "MemberType Name Value",
    valued: "NotePropertyName NotePropertyValue InputObject",
    run: addMember,
  },
  "Write-Output echo write": {
    positional: "InputObject",
    takesRest: true,
    runsOnce: true,
    run: (call) => call.objects().flatMap(toList),
  },
  "Write-Host Write-Error Write-Warning Write-Information Write-Verbose Write-Debug Out-Host oh Out-Default": {
    positional: "Object|Message|InputObject",
    valued: "ForegroundColor BackgroundColor Separator",
    takesRest: true,
    run: (call) => void call.session.show(call.objects("Object")),
  },
  "Out-Null Write-Progress": { run: () => [] },
  "Out-String Join-String Get-Unique gu ConvertTo-Json ConvertFrom-Json ConvertTo-Csv ConvertFrom-Csv ConvertTo-Html ConvertTo-Xml ConvertFrom-StringData ConvertTo-SecureString Get-Random":
    CONVERTS,
  "Compare-Object compare diff": {
    ...CONVERTS,
    positional: "ReferenceObject DifferenceObject",
    valued: "Property SyncWindow",
    switches: "IncludeEqual ExcludeDifferent PassThru CaseSensitive",
    takesRest: false,
  },
  "Measure-Object measure Get-Member gm Test-Json": { run: (call) => [call.session.createUnknown()] },
});

import { basename } from "node:path";
import type { Effect } from "@cuecard/core";
import { isKnown } from "../../analysis/unknowns.ts";
import { Call } from "../../programs/call.ts";
import { runBlockFor } from "../blocks.ts";
import { limitItems } from "../branches.ts";
import { createNameTest, expandPaths, isVirtual, type Listing, toPath } from "../paths.ts";
import type { Session } from "../session.ts";
import { isKind, toBoolean, toList, toText, toTexts, type Value } from "../values.ts";
import type { Binding, Signature } from "./binding.ts";

export interface Cmdlet extends Signature {
  /** What it does besides what `run` records. One that `changes` does nothing under `-WhatIf`. */
  effect?: Effect;
  /** Whether it is followed once, and not once for each directory that may be the current location. */
  runsOnce?: boolean;
  /** Records what it does, and returns its output. */
  run(call: CmdletCall): Value[] | undefined;
}

/** Each key is a cmdlet's name followed by its aliases, separated by spaces. */
export type Cmdlets = Record<string, Cmdlet>;

/** The parameters by which most cmdlets select files. */
export const SELECTING = "LiteralPath|PSPath|LP Filter Include Exclude";

/** One run of a cmdlet, with its parameters bound. */
export class CmdletCall extends Call {
  readonly session: Session;
  /** The objects that come down the pipeline; undefined at its start. */
  readonly piped: Value[] | undefined;
  readonly surplus: Value[];
  readonly values: Map<string, Value>;

  constructor(name: string, binding: Binding, piped: Value[] | undefined, location: string, session: Session) {
    super(name, session.createFrame(location));
    this.session = session;
    this.piped = piped;
    this.surplus = binding.surplus;
    this.values = binding.values;
  }

  text(parameter: string): string | undefined {
    return this.values.has(parameter) ? toText(this.values.get(parameter)) : undefined;
  }

  /** Whether a switch is on, or may be. */
  isOn(parameter: string): boolean {
    return toBoolean(this.values.get(parameter)) !== false;
  }

  isSurelyOn(parameter: string): boolean {
    return toBoolean(this.values.get(parameter)) === true;
  }

  /** The objects to work on: those of the pipeline, or else of a parameter. */
  objects(parameter = "InputObject"): Value[] {
    return this.piped ?? toList(this.values.get(parameter));
  }

  /** A parameter's value as one path. A script block is run for `source`, as in `-NewName { $_.Name }`. */
  path(parameter: string, source: Value = null): string | undefined {
    const value = this.values.get(parameter);
    if (value === undefined) return undefined;
    return toPath(isKind(value, "block") ? runBlockFor(value.block, source, this.session) : value, this.session);
  }

  get hasPath(): boolean {
    return this.values.has("Path") || this.values.has("LiteralPath");
  }

  /** The paths that `-Path`, `-LiteralPath` or the pipeline names, on any drive. */
  namedPaths(): string[] {
    const literal = this.values.get("LiteralPath");
    const named = literal ?? this.values.get("Path");
    if (isKind(named, "block")) {
      return limitItems(this.piped ?? [], this.session).map(
        (each) => this.path(literal ? "LiteralPath" : "Path", each) ?? "",
      );
    }
    if (literal !== undefined) return toList(literal).map((each) => toPath(each, this.session));
    return expandPaths(this.hasPath ? named : this.piped, this, this.session);
  }

  /** The files and directories that it is to work on, after `-Filter`, `-Include` and `-Exclude`. */
  paths(): string[] {
    const passes = createNameTest(this.listing(0), this);
    return this.namedPaths().filter((path) => !isVirtual(path) && (!isKnown(path) || passes(basename(path))));
  }

  listing(depth: number): Listing {
    const wildcards = (parameter: string): string[] => toTexts(this.values.get(parameter));
    return { depth, required: [wildcards("Filter"), wildcards("Include")], excluded: wildcards("Exclude") };
  }

  toItem(path: string): Value {
    return this.session.toItem(this.resolve(path));
  }
}

import { FileAccess } from "../../analysis/file-access.ts";
import { resolvePath } from "../../analysis/paths.ts";
import { isKnown } from "../../analysis/unknowns.ts";
import { callBlock, runBlock } from "../blocks.ts";
import { construct } from "../dotnet/static-methods.ts";
import { expandWildcards, isVirtual, toPath } from "../paths.ts";
import { parseScript } from "../syntax/parser.ts";
import { createType, isKind, toList, toText, toTexts, type Value } from "../values.ts";
import type { Cmdlet, CmdletCall, Cmdlets } from "./cmdlet.ts";

function setLocation(call: CmdletCall): undefined {
  const { session } = call;
  const earlier = session.locations;
  if (call.name === "Push-Location") session.pushed.push(earlier);
  const given = call.values.get("LiteralPath") ?? call.values.get("Path") ?? call.piped;
  if (given === undefined && call.name === "Push-Location") return;
  const target = toPath(given ?? "~", session);
  if (isVirtual(target)) return;

  const enter = (location: string): string[] => {
    const files = new FileAccess(call.analysis, location);
    const [path = target] = expandWildcards(target, files);
    const absolute = files.resolve(isKnown(location + path) ? resolvePath(location, path) : path);
    // PowerShell goes on where it was if the directory is missing.
    return call.analysis.disk.isDirectory(absolute) ? [absolute] : [absolute, location];
  };
  session.setLocations(target === "-" ? session.previous : earlier.flatMap(enter));
  session.previous = earlier;
}

function popLocation({ session }: CmdletCall): undefined {
  session.setLocations(session.pushed.pop() ?? session.locations);
}

function invokeExpression(call: CmdletCall): Value[] {
  const source = toTexts(call.objects("Command")).join("\n");
  return runBlock(parseScript(source, call.analysis), call.session);
}

function invokeBlock(call: CmdletCall): Value[] {
  const given = call.values.get("ScriptBlock");
  // On another machine these paths are other files.
  const isRemote = ["ComputerName", "Session", "HostName"].some((name) => call.values.has(name));
  if (isRemote || !isKind(given, "block")) {
    call.raise("unknown");
    return [call.session.createUnknown()];
  }
  const args = toList(call.values.get("ArgumentList")).map((value) => ({ value }));
  const output = callBlock(given.block, args, call.piped, call.session, call.name === "Measure-Command");
  return call.name === "Measure-Command" ? [call.session.createUnknown()] : output;
}

function newObject(call: CmdletCall): Value[] {
  const properties = call.values.get("Property");
  const created = construct(
    createType(call.text("TypeName") ?? "").name,
    toList(call.values.get("ArgumentList")),
    call.session,
  );
  return [isKind(properties, "table") ? properties : created];
}

function setVariable(call: CmdletCall): undefined {
  const prefix = call.values.has("Scope") ? "global:" : "";
  for (const name of toTexts(call.values.get("Name"))) {
    call.session.setVariable(prefix + name.toLowerCase(), call.values.get("Value") ?? call.piped ?? null);
  }
}

function setAlias(call: CmdletCall): undefined {
  call.session.aliases.set(toText(call.values.get("Name")).toLowerCase(), toText(call.values.get("Value")));
}

const NAMED_VALUE: Pick<Cmdlet, "positional" | "valued" | "runsOnce"> = {
  positional: "Name Value",
  valued: "Scope Option Description",
  runsOnce: true,
};

/** Cmdlets that change PowerShell's own state, or run PowerShell code. */
export const sessionCmdlets = (): Cmdlets => ({
  "Set-Location cd sl chdir Push-Location pushd": {
    positional: "Path",
    valued: "LiteralPath|PSPath|LP StackName",
    runsOnce: true,
    run: setLocation,
  },
  "Pop-Location popd": { runsOnce: true, run: popLocation },
  "Get-Location gl pwd": { runsOnce: true, run: (call) => [call.session.readVariable("pwd")] },
  "Set-Variable sv set New-Variable nv Clear-Variable clv Remove-Variable rv": { ...NAMED_VALUE, run: setVariable },
  "Set-Alias sal New-Alias nal": { ...NAMED_VALUE, run: setAlias },
  "Invoke-Expression iex": { positional: "Command", runsOnce: true, run: invokeExpression },
  "Invoke-Command icm Start-Job sajb Start-ThreadJob Measure-Command": {
    positional: "ScriptBlock|Expression",
    valued: "ArgumentList|Args Name ComputerName Session HostName Credential",
    runsOnce: true,
    run: invokeBlock,
  },
  "New-Object": {
    positional: "TypeName|ComObject ArgumentList|Args",
    valued: "Property",
    runsOnce: true,
    run: newObject,
  },
});

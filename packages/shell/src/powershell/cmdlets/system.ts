import { GENERATED } from "../../analysis/flow.ts";
import { runNative } from "../native.ts";
import { toTexts, type Value } from "../values.ts";
import type { Cmdlet, CmdletCall, Cmdlets } from "./cmdlet.ts";

function startProcess(call: CmdletCall): Value[] {
  const { session } = call;
  // The arguments are joined into one command line, which the program splits again.
  const line = toTexts(call.values.get("ArgumentList")).join(" ");
  const args = (line.match(/(?:"[^"]*"|\S)+/g) ?? []).map((word) => ({ value: word.replaceAll('"', "") }));
  const directory = call.resolve(call.path("WorkingDirectory") ?? ".");
  const output = runNative(call.path("FilePath") ?? "", args, undefined, directory, session);
  for (const name of ["RedirectStandardOutput", "RedirectStandardError"]) call.write(call.path(name) ?? "");
  return call.values.has("RedirectStandardOutput") ? [] : output;
}

function requestWeb(call: CmdletCall): Value[] {
  if (!/^(get|head|options)$/i.test(call.text("Method") ?? "get")) call.raise("changes");
  call.read(call.path("InFile") ?? "");
  const target = call.path("OutFile") ?? "";
  const name = /([^/?#]*)([?#].*)?$/s.exec((call.text("Uri") ?? "").slice(0, 2000))?.[1];
  call.write(target && call.isDirectory(target) ? `${target}/${name}` : target);
  return [call.analysis.flow.mark(call.session.createUnknown(), [GENERATED])];
}

function addType(call: CmdletCall): undefined {
  // Loading a part of .NET changes nothing, but compiled code may do anything once it is called.
  if (!call.values.has("AssemblyName")) call.raise("unknown");
}

const LOOKS: Cmdlet = { positional: "Name", run: (call) => [call.session.createUnknown()] };

/** Cmdlets that report on the machine or act on it. */
export const systemCmdlets = (): Cmdlets => ({
  "Get-Date Get-Command gcm Get-Help help man Get-Alias gal Get-Module gmo Get-Variable gv Get-History h history Get-Host Get-Error Get-Culture Get-TimeZone Get-Uptime Get-PSDrive gdr Get-Acl Get-ItemPropertyValue gpv Get-ExecutionPolicy Get-AuthenticodeSignature Get-Process gps ps Get-Service gsv Get-ComputerInfo Get-CimInstance gcim Get-WmiObject gwmi Get-Volume Get-WinEvent Get-EventLog Get-NetTCPConnection Get-NetIPAddress Get-NetAdapter Test-Connection Test-NetConnection tnc Resolve-DnsName Get-Job gjb Wait-Job wjb Receive-Job rcjb Remove-Job rjb Wait-Process New-Guid New-TimeSpan Start-Sleep sleep Set-StrictMode Stop-Transcript Clear-Host cls clear":
    LOOKS,
  "Stop-Process spps kill Stop-Job spjb Start-Service Stop-Service Restart-Service Restart-Computer Stop-Computer Set-ExecutionPolicy Set-Clipboard scb Install-Module Uninstall-Module Update-Module":
    { ...LOOKS, effect: "changes", takesRest: true },
  "Import-Module ipmo Invoke-Item ii Invoke-Pester Invoke-ScriptAnalyzer": {
    ...LOOKS,
    effect: "unknown",
    takesRest: true,
  },
  "Add-Type": { positional: "TypeDefinition", valued: "AssemblyName|AN Path", run: addType },
  "Start-Process saps start": {
    positional: "FilePath|Path ArgumentList|Args",
    valued:
      "WorkingDirectory RedirectStandardOutput|RSO RedirectStandardError|RSE RedirectStandardInput|RSI Verb WindowStyle",
    switches: "Wait NoNewWindow|nnw PassThru",
    run: startProcess,
  },
  "Invoke-WebRequest iwr curl wget Invoke-RestMethod irm": {
    positional: "Uri",
    valued:
      "OutFile InFile Method Body Headers ContentType TimeoutSec UserAgent Form Proxy Credential Token Authentication WebSession SessionVariable MaximumRedirection",
    run: requestWeb,
  },
});

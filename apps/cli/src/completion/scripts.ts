// Each script hands cuecard the line up to the cursor and offers what that prints, or else the names of files.

export const SCRIPTS: Record<string, string> = {
  bash: `_cuecard() {
  local word
  COMPREPLY=()
  while IFS= read -r word; do
    [ -z "$word" ] || COMPREPLY+=("$word")
  done <<<"$(cuecard completion bash --line="\${COMP_LINE:0:COMP_POINT}" 2>/dev/null)"
}
complete -o default -F _cuecard cuecard`,

  zsh: `#compdef cuecard
_cuecard() {
  local -a found
  found=(\${(f)"$(cuecard completion zsh --line="\${(j: :)words[1,CURRENT-1]} $PREFIX" 2>/dev/null)"})
  if (( \${#found} )); then compadd -a found; else _files; fi
}
if [[ \${funcstack[1]} == _cuecard ]]; then _cuecard "$@"; else compdef _cuecard cuecard; fi`,

  fish: `function __cuecard_complete
    set -l line (commandline --current-process --cut-at-cursor)
    set -l found (cuecard completion fish "--line=$line" 2>/dev/null)
    if set -q found[1]
        printf '%s\\n' $found
    else
        __fish_complete_path (commandline --current-token --cut-at-cursor)
    end
end
complete --command cuecard --no-files --arguments '(__cuecard_complete)'`,

  powershell: `Register-ArgumentCompleter -Native -CommandName cuecard -ScriptBlock {
  param($word, $command, $cursor)
  $length = $cursor - $command.Extent.StartOffset
  # npm's wrapper may be a batch file, so only plain characters are passed on.
  $line = $command.Extent.Text.PadRight($length).Substring(0, $length) -replace '[^\\w ./:=-]', '_'
  cuecard completion powershell "--line=$line" 2>$null | ForEach-Object {
    [System.Management.Automation.CompletionResult]::new($_, $_, 'ParameterValue', $_)
  }
}`,
};

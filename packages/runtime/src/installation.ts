import type { PluginSources } from "@cuecard/engine/internal";

/** A copy of cuecard, as its entry file describes it. */
export interface Installation {
  /** The plugins that it holds, by their name in config. */
  plugins: PluginSources["given"];
  /** Others' plugins that `cuecard build` put inside it. */
  bundled?: PluginSources["bundled"];
  importModule: PluginSources["importModule"];
  /** The absolute path of the file that hosts run or load. It is written anew with every version. */
  hookFile: string;
  /** The absolute path of the script that runs its commands. */
  cliFile: string;
}

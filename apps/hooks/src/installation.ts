import type { PluginSources } from "@cuecard/engine/internal";

/** A copy of cuecard, as its entry file describes it. */
export interface Installation {
  /** Changes whenever its code does. */
  build: string;
  /** The plugins that it holds, by their name in config. */
  plugins: PluginSources["given"];
  /** Others' plugins that `cuecard build` put inside it. */
  bundled?: PluginSources["bundled"];
  importModule: PluginSources["importModule"];
  /** The absolute path of the file that hosts run or load. */
  hookFile: string;
  /** The absolute path of the script that runs its commands, if it has one. */
  cliFile?: string;
}

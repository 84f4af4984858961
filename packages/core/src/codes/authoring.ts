/** Each code, with what it means. */
export const authoringCodes: Record<string, string> = {
  install_failed: "The project's package manager is missing, or could not install or remove a package.",
  config_uneditable: "A config file could not be edited without changing more than was asked.",
  plugin_not_listed: "The config lists no plugin of that name.",
  file_exists: "A command would write over files that it did not make.",
  build_failed: "A plugin's code cannot be bundled, or does not load once it is.",
  build_local_ignored: "cuecard.local.yaml turns on a plugin, which a built file leaves out.",
  runtime_outdated: "The hosts run a built file, and the config's plugins have changed since.",
};

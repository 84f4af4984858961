// npm runs this when it installs the repository from a git URL, and then packs the `files` of the root package.
import { buildCli } from "./workspace.mjs";

// pnpm runs it too, after each install of the workspace, the one below included.
if (!process.env.npm_config_user_agent?.startsWith("pnpm")) {
  // What the outer npm was asked to do must not reach the tools that run here.
  for (const name of ["global", "prefix", "location", "dry_run", "omit"]) delete process.env[`npm_config_${name}`];
  delete process.env.NODE_ENV;
  buildCli();
}

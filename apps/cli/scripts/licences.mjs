// The licences of cuecard and of every library whose code is in its bundles.
import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";

const PACKAGE_DIRECTORY = /^.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/;

/** `inputs` are the bundled files, absolute or relative to `app`. Throws if a library states no licence. */
export function licencesOf(app, inputs) {
  const directories = new Set(inputs.flatMap((input) => PACKAGE_DIRECTORY.exec(input)?.[0] ?? []));
  const notices = [...directories].map((directory) => noticeOf(resolve(app, directory)));
  const own = `cuecard\n\n${readFileSync(join(app, "../../LICENSE"), "utf8").trim()}\n`;
  return [own, ...new Set(notices.sort())].join(`\n${"-".repeat(80)}\n`);
}

function noticeOf(directory) {
  const { name, version, license, author } = JSON.parse(readFileSync(join(directory, "package.json"), "utf8"));
  const file = readdirSync(directory).find((each) => /^licen[cs]e/i.test(each));
  if (!file && !license) throw new Error(`${name} is bundled, and states no licence.`);
  const declared = `Licence: ${license}${author ? `, by ${author.name ?? author}` : ""}. Its package holds no text of it.`;
  return `${name} ${version}\n\n${file ? readFileSync(join(directory, file), "utf8").trim() : declared}\n`;
}

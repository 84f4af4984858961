// What dist/ holds beside the bundles.

import { join } from "node:path";
import { writeInPlace } from "./bundling.mjs";
import { kit } from "./kit.mjs";
import { licencesOf } from "./licences.mjs";
import { runtimeParts } from "./runtime-parts.mjs";

export async function writeShippedFiles({ app, version, inputs, separate }) {
  const licences = licencesOf(app, inputs);
  const [parts, tarballs] = await Promise.all([
    runtimeParts(app, version, separate),
    kit(join(app, "../.."), licences),
  ]);
  for (const [name, content] of [["LICENSES.txt", licences], ["runtime-parts.json", parts], ...tarballs]) {
    writeInPlace(join(app, "dist", name), content);
  }
}

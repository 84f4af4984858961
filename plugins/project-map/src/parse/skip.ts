import type { SkipReason } from "./facts.ts";

export const MAX_FILE_BYTES = 1024 * 1024;
/** The limit for a file that a `!` pattern in `exclude` brings back. */
export const MAX_INCLUDED_BYTES: number = 16 * MAX_FILE_BYTES;

const SECRET_NAME = new RegExp(
  [
    String.raw`(?:^|/)\.(?:env(?:rc|[._-](?!(?:example|sample|template|dist)$)[^/]*)?|npmrc|netrc|pypirc|pgpass|htpasswd|git-credentials)$`,
    String.raw`(?:^|/)(?:id_(?:rsa|dsa|ecdsa|ed25519)|\.?(?:secrets?|credentials)(?:\.[\w-]+)*?\.(?:json|ya?ml|toml|ini|txt|xml)|credentials)$`,
    String.raw`(?:^|/)\.(?:ssh|aws|gnupg)/`,
    String.raw`[^/]\.(?:env|pem|key|p12|pfx|jks|keystore|kdbx|tfstate|tfvars)$`,
  ].join("|"),
  "i",
);
const GENERATED_NAME = new RegExp(
  [
    "(?:^|/)(?:node_modules|bower_components|__generated__|__pycache__)/",
    String.raw`(?:^|/)(?:package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|go\.sum)$`,
    String.raw`\.(?:lock|lockb|snap|(?:[cm]?js|css|ts)\.map|pb\.\w+|(?:generated|designer)\.\w+)$|_pb2(?:_grpc)?\.pyi?$`,
  ].join("|"),
  "i",
);
const BINARY_NAME =
  /\.(?:png|jpe?g|gif|webp|avif|ico|bmp|pdf|zip|gz|tgz|bz2|xz|zst|7z|tar|jar|class|wasm|so|dylib|dll|exe|pyc|woff2?|ttf|otf|eot|mp[34]|wav|ogg|webm|mov|sqlite3?)$/i;
const GENERATED_NOTICE =
  /^[ \t]*(?:\/\/|#|\/?\*|<!--|--).{0,200}?(?:@generated\b|<auto-?generated|generated\b.{0,160}\bdo not (?:edit|modify)|do not (?:edit|modify)\b.{0,160}generated)/im;
const OPENS_LONG_STRING = /^[ \t]*\w.*?(?:[=(] ?\w?(?:"""|'''|`)|<<[-~]? ?["']?[A-Z]{3})/m;
const PRIVATE_KEY = /-----BEGIN [A-Z ]*PRIVATE KEY-----(?:\\n|\s)+[A-Za-z0-9+/]{40}/;
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what marks a file as binary
const CONTROL_BYTES = /[\u0000-\u0006]/;
const MINIFIED_LINE_LENGTH = 500;

/** Why a file is left out without being opened. */
export function skipByName(path: string): SkipReason | undefined {
  if (SECRET_NAME.test(path)) return "secret";
  if (GENERATED_NAME.test(path)) return "generated";
  if (BINARY_NAME.test(path)) return "binary";
  return /[.-]min\.(?:[cm]?js|css)$/i.test(path) ? "minified" : undefined;
}

export function isBinary(text: string): boolean {
  return CONTROL_BYTES.test(text.slice(0, 8000));
}

export function skipByText(text: string, isCode: boolean): SkipReason | undefined {
  if (isBinary(text)) return "binary";
  if (text.includes("PRIVATE KEY-----") && PRIVATE_KEY.test(text)) return "secret";
  if (hasGeneratedNotice(text.slice(0, 1200))) return "generated";
  return isCode && isMinified(text) ? "minified" : undefined;
}

/** The same words inside a string belong to the generator. */
function hasGeneratedNotice(head: string): boolean {
  const at = head.search(GENERATED_NOTICE);
  return at >= 0 && !OPENS_LONG_STRING.test(head.slice(0, at));
}

function isMinified(text: string): boolean {
  const plausibleLines = Math.floor(text.length / MINIFIED_LINE_LENGTH);
  return plausibleLines >= 4 && text.split("\n", plausibleLines).length < plausibleLines;
}

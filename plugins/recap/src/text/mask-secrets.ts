// Every pattern starts at a fixed word or at a word's edge and has no nested repetition, so that masking takes time in
// proportion to the text.

const MASK = "[masked]";

/** Keys and tokens that their issuers mark with a prefix. */
const ISSUED = [
  /(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}/, // AWS
  /(?:gh[pousr]_|github_pat_)\w{20,}/, // GitHub
  /gl(?:pat|ptt|dt|rt|cbt|oas)-[\w.-]{20,}/, // GitLab
  /sk-(?:ant|proj|svcacct|admin|or|live|test)-[\w-]{16,}/, // Anthropic, OpenAI, OpenRouter
  /sk-[A-Za-z0-9]{20,}[\w-]*/, // OpenAI's older form, and services that copy it
  /(?:[sr]k_(?:live|test|prod)|whsec)_\w{10,}/, // Stripe
  /(?:xox[a-z]|xapp)-[\w-]{10,}/, // Slack
  /(?:AIza|ya29\.|GOCSPX-)[\w.-]{20,}/, // Google
  /(?:npm|hf|gsk|r8|lin_api|shp(?:at|ss|ca|pa)|do[por]_v1|sbp|ntn|figd|pul|vcp|nfp|glsa)_[A-Za-z0-9]{30,}[\w-]*/,
  /(?:pypi-AgE|dckr_pat_|sntry[su]_|ATATT3|hv[sb]\.|AGE-SECRET-KEY-|tskey-|sb_secret_|PMAK-|dp\.pt\.)[\w=+/-]{20,}/,
  /(?:xai|pplx)-[A-Za-z0-9]{30,}/,
  /(?:SK|dapi|key-)[0-9a-f]{32}/, // Twilio, Databricks, Mailgun
  /SG\.[\w-]{16,}\.[\w-]{16,}/, // SendGrid
  /\d{8,10}:AA[\w-]{30,}/, // Telegram
  /(?<!_)eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/, // a JSON Web Token
];
const ISSUED_TOKEN = new RegExp(
  `(?:(?<![A-Za-z0-9-])|(?<=\\\\n))(?:${ISSUED.map(({ source }) => source).join("|")})`,
  "g",
);

/** A key's header, the lines of its body, and its footer if the text goes on that far. */
const PRIVATE_KEY =
  /-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?:(?:(?!-----)[\s\S]){0,12000}-----END [A-Z0-9 ]{0,40}-----|(?:(?:\s|\\[rn]){1,20}[A-Za-z0-9+/=]{16,})*)/g;

/** Secrets that are known by what comes before them, which is kept. */
const AFTER_A_LEAD = [
  /(:\/\/[^\s:/@]{0,100}:)(?!\$|\d+\/)[^\s/]{1,200}(?=@)/g,
  /(\bBearer\s{1,5})(?=[\w.~+/-]{0,100}\d|[\w.~+/-]{20})[\w.~+/-]{8,}=*/gi,
  /(\bAuthorization["']?\s{0,3}[:=]\s{0,3}["']?(?:Basic|Bearer|Token|Bot|ApiKey)\s)[\w.~+/-]{6,}=*/gi,
  /(\b(?:Set-)?Cookie: ?[\w.-]{1,60}=)[^\s"']{8,}/gi,
  /(\bcurl\b[^\n]{0,200}?\s(?:-u|--user)[ =]?["']?[^\s:]{1,60}:)(?!\$)[^\s"']+/g,
  /(hooks\.slack\.com\/(?:services|workflows|triggers)\/|discord(?:app)?\.com\/api\/webhooks\/)[\w/-]{20,}/g,
  /([?&](?:sig|signature|key|X-Amz-Signature)=)[\w%+/=-]{16,}/gi,
];

const SECRET_NAME =
  /(?:secret|token|pass(?:word|wd|phrase)|pwd|credentials?|(?:api|access|private|account|secret|signing|encryption|master|license)[_ -]?key|_key|_pass|_pat|_auth)(?:_base|_value|_\d)?/;
const VALUE = /"[^"\n]{1,500}"|'[^'\n]{1,500}'|[^\s"'`,;]+/;
const ASSIGNMENT = new RegExp(
  `(${SECRET_NAME.source})(\\\\?["']?[ \\t]{0,5}(?::=|=>|[:=])[ \\t]{0,5}[\\\\\`]?| is \`?| \`?)(?=(${VALUE.source}))`,
  "gi",
);

/** Replaces recognisable keys, tokens and passwords with `[masked]`. */
export function maskSecrets(text: string): string {
  let masked = text.replace(PRIVATE_KEY, MASK).replace(ISSUED_TOKEN, MASK);
  for (const pattern of AFTER_A_LEAD) masked = masked.replace(pattern, `$1${MASK}`);
  return maskAssignments(masked);
}

function maskAssignments(text: string): string {
  let masked = "";
  let done = 0;
  const pattern = new RegExp(ASSIGNMENT);
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const [, name = "", separator = "", value = ""] = match;
    const isQuoted = /^["']/.test(value);
    const secret = isQuoted ? value.slice(1, -1) : value.replace(/[.)\]}]{1,3}$/, "");
    if (!isSecret(name, separator, secret, isQuoted)) {
      // A long value is not searched again from each name within it.
      if (value.length > 500) pattern.lastIndex += value.length - 500;
      continue;
    }
    const start = pattern.lastIndex + (isQuoted ? 1 : 0);
    masked += text.slice(done, start) + MASK;
    done = start + secret.length;
    pattern.lastIndex = done;
  }
  return masked + text.slice(done);
}

/** Tells `TOKEN=abc123` from prose and code, such as `token: string` or `password = readPassword()`. */
function isSecret(name: string, separator: string, value: string, isQuoted: boolean): boolean {
  const isReference = /^(?:[$<{%=]|\[masked|(?:process\.env|os\.environ)\b|(?:true|false|null|none|undefined)$)/i;
  if (value.length < 4 || isReference.test(value)) return false;
  const isVariable = name === name.toUpperCase();
  const looksRandom = /\d/.test(value) && /[a-z]/i.test(value) && !/\s/.test(value);
  // In lower case, a name such as `cache_key` or `first_pass` is seldom a secret's.
  if (name.startsWith("_") && !isVariable) return looksRandom && value.length >= 16;
  if (name === "PWD") return !value.startsWith("/");
  if (!/[:=]/.test(separator)) {
    const shortest = /^pass/i.test(name) ? 6 : 12;
    return looksRandom && value.length >= shortest && !/\.[a-z]{1,4}(?::\d+)?$/.test(value);
  }
  if (isQuoted) return isVariable || /^pass/i.test(name) || !/\s/.test(value);
  if (/^[\w.]+\(/.test(value)) return false;
  return separator === "=" || looksRandom || value.length >= 20 || (isVariable && /^pass|^secret/i.test(name));
}

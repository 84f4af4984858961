import { Options } from "./options.ts";
import type { Handler } from "./usage.ts";

const CURL_WRITES = "-D --dump-header -c --cookie-jar --trace --trace-ascii --stderr --etag-save --libcurl";
const CURL_SENDS = "-d --data --data-raw --data-binary --data-urlencode --json -F --form -T --upload-file";
const CURL_VALUED = `${CURL_WRITES} ${CURL_SENDS} -o --output --output-dir --url -X --request -H --header -u --user -A --user-agent -e --referer -b --cookie -w --write-out -m --max-time --connect-timeout --retry -x --proxy -r --range -C -K --config -E --cert --key --cacert --resolve -z`;

function fileNameOf(url: string): string {
  return (
    url
      .replace(/[?#].*/s, "")
      .replace(/^\w+:\/\/[^/]*/, "")
      .split("/")
      .at(-1) || "index.html"
  );
}

export const curl: Handler = (call, args) => {
  const options = new Options(args, { valued: CURL_VALUED });
  const urls = [...options.operands, ...options.values("--url")];
  const isPost = options.has(CURL_SENDS) && !options.has("-G --get");
  if (isPost || options.has("-K --config") || !/^(GET|HEAD|OPTIONS)$/i.test(options.value("-X --request") ?? "GET"))
    call.raise("unknown");
  for (const path of options.values(CURL_WRITES)) if (path !== "-") call.write(path);
  if (options.has("-T --upload-file")) for (const url of urls) if (url.startsWith("file://")) call.write(url.slice(7));
  call.enter(options.value("--output-dir"));
  for (const path of options.values("-o --output")) if (path !== "-") call.write(path);
  if (options.has("-O --remote-name --remote-name-all")) for (const url of urls) call.write(fileNameOf(url));
};

export const wget: Handler = (call, args) => {
  const logs = "-o --output-file -a --append-output --save-cookies";
  const options = new Options(args, {
    valued: `${logs} -O --output-document -P --directory-prefix -i -t -T -U -e --header`,
  });
  const document = options.value("-O --output-document");
  if (options.has("--post-data --post-file --method")) call.raise("unknown");
  for (const path of [...options.values(logs), document ?? "-"]) if (path !== "-") call.write(path);
  if (document !== undefined || options.has("--spider")) return;
  call.raise("changes");
  call.enter(options.value("-P --directory-prefix"));
  for (const url of options.operands) call.write(fileNameOf(url));
};

import { awk } from "../../languages/awk.ts";
import { lineEditor, sqlite } from "../../languages/editors.ts";
import { sed } from "../../languages/sed.ts";
import { base64, echo, passesLines, printf, rev, seq, tee, translate } from "../printing.ts";
import { grep } from "../searching.ts";
import { READS, type Table, WRITES } from "../usage.ts";

/** Programs that print, filter and edit text. */
export const textTools = (): Table => ({
  echo,
  printf,
  seq,
  "tee sponge": tee,
  base64,
  rev,
  tr: translate,
  "grep egrep fgrep ggrep zgrep rg ag ack": grep,
  "sed gsed": sed,
  "awk gawk mawk nawk": awk,
  "cat tac more": passesLines({}),
  "head tail": passesLines({ valued: "-n --lines -c --bytes -s --pid" }),
  "sort gsort": passesLines({
    valued: "-k --key -t --field-separator -S -T",
    writes: "-o --output",
    runs: "--compress-program",
    abbreviates: true,
  }),
  shuf: passesLines({ valued: "-n -i", writes: "-o --output" }),
  uniq: passesLines({ valued: "-f -s -w", operands: ["read", "write"] }),
  less: { ...READS, valued: "-p -x", writes: "-o -O --log-file" },
  "bat batcat": { ...READS, valued: "-l --language -r --line-range --style --theme -H" },
  "wc strings sum cksum b2sum md5 md5sum sha1sum sha224sum sha256sum sha384sum sha512sum base32 comm tsort zcat gzcat bzcat xzcat zstdcat zless zipinfo colordiff delta difft diffstat diff3 look nm objdump readelf size otool ldd identify pdfinfo ffprobe glow":
    READS,
  "cut paste": { ...READS, valued: "-d --delimiter -f --fields -b -c" },
  "col fold fmt expand unexpand pr": { ...READS, valued: "-w --width" },
  join: { ...READS, valued: "-a -e -j -o -t -v -1 -2" },
  column: { ...READS, valued: "-s -o -c -N" },
  nl: { ...READS, valued: "-b -n -s -v -w" },
  od: { ...READS, valued: "-A -j -N -t" },
  "hexdump hd cmp": { ...READS, valued: "-n -e" },
  shasum: { ...READS, valued: "-a" },
  "diff sdiff": { ...READS, valued: "-U -C -x --exclude -I -W --label", writes: "-o --output" },
  xxd: { valued: "-l -s -c -g -o", operands: ["read", "write"] },
  iconv: { ...READS, valued: "-f --from-code -t --to-code", writes: "-o --output" },
  "jq gojq jaq": {
    paired: "--arg --argjson --slurpfile --rawfile",
    valued: "--indent -L",
    reads: "-f --from-file",
    operands: ["text", "read"],
  },
  "yq tomlq xq": (call, args) => {
    const isInPlace = args.some((arg) => /^(-[a-zA-Z]*i[a-zA-Z]*|--in-?place)$/.test(arg));
    if (isInPlace) call.raise("changes");
    // Which operand is the expression differs between the programs of this name.
    for (const arg of args) if (call.exists(arg) && !call.isDirectory(arg)) call[isInPlace ? "write" : "read"](arg);
  },
  xmllint: { ...READS, valued: "--xpath --schema", writes: "-o --output" },
  "json.tool": { valued: "--indent", operands: ["read", "write"] },
  "dos2unix unix2dos mac2unix": {
    ...WRITES,
    when: { "-n --newfile": { operands: ["read", "write"] }, "-i --info": READS },
  },
  sd: {
    valued: "-f -n",
    operands: ["text", "text", "write"],
    when: { "-p --preview": { operands: ["text", "text", "read"] } },
  },
  "ed red ex vi vim nvim": lineEditor,
  "nano pico emacs micro hx": WRITES,
  "sqlite3 duckdb": sqlite,
  psql: { effect: "unknown", reads: "-f --file", writes: "-o --output -L --log-file", operands: ["mention"] },
});

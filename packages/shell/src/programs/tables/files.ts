import { compressor, split, tar, unzip, zip } from "../archiving.ts";
import { changeAttributes, cp, dd, install, ln, mv, rename, rm, rsync } from "../copying.ts";
import { curl, wget } from "../downloading.ts";
import { find } from "../find.ts";
import { git } from "../git.ts";
import { applyPatch, patch } from "../patching.ts";
import { ls, mktemp, pathTool } from "../printing.ts";
import { fd } from "../searching.ts";
import { LOOKS, READS, type Table, UNKNOWN, WRITES } from "../usage.ts";

/** Programs that list, make, move and remove files. */
export const fileTools = (): Table => ({
  git,
  "ls dir vdir": ls,
  "find gfind": find,
  "fd fdfind": fd,
  "pwd basename dirname realpath readlink": pathTool,
  "eza exa lsd du dust ncdu cloc tokei scc": { operands: ["list"], valued: "-L --level -d --max-depth -I --exclude" },
  tree: { operands: ["list"], valued: "-L -I -P --filelimit", writes: "-o" },
  "stat file df lsattr getfacl namei pathchk locate mdfind sync": LOOKS,
  "cp gcp ditto": cp,
  "mv gmv": mv,
  "ln link": ln,
  "install ginstall": install,
  "rm trash trash-put rimraf del-cli": rm,
  "rsync scp": rsync,
  "rename prename file-rename": rename,
  dd,
  "chmod chown chgrp chattr chflags": changeAttributes,
  mktemp,
  "mkdir mkdirp": { valued: "-m --mode", operands: ["directory"] },
  "rmdir unlink": { operands: ["remove"] },
  touch: { ...WRITES, valued: "-d --date -t -r --reference" },
  "truncate fallocate": { ...WRITES, valued: "-s --size -r --reference -l --length -o --offset" },
  shred: { ...WRITES, valued: "-n -s", when: { "-u --remove": { operands: ["remove"] } } },
  "mkfifo mknod setfacl setfattr strip": { ...WRITES, valued: "-m -x -n -v" },
  "split csplit": split,
  patch,
  "apply_patch applypatch": applyPatch,
  "tar gtar bsdtar": tar,
  zip,
  unzip,
  "gzip gunzip pigz": compressor(".gz"),
  "bzip2 bunzip2": compressor(".bz2"),
  "xz unxz": compressor(".xz"),
  "lzma unlzma": compressor(".lzma"),
  "zstd unzstd": compressor(".zst", true),
  "7z 7za 7zz": { ...UNKNOWN, subcommands: { "l t": READS, "a u d": { operands: ["write", "read"] } } },
  curl,
  wget,
});

import { which } from "../printing.ts";
import { CHANGES, LOOKS, READS, RUNS, type Table, UNKNOWN } from "../usage.ts";

/** The shell's plain builtins, and programs that report on the machine or act on it. */
export const systemTools = (): Table => ({
  "test [ true false : cd return break continue wait jobs let getopts hash umask ulimit times dirs help compgen caller disown unalias clear":
    LOOKS,
  which,
  history: { when: { "-w -a": { effect: "changes", operands: ["write"] } } },
  "type whereis whatis apropos man info tldr printenv whoami id groups logname who w users last uname arch nproc uptime free vm_stat vmstat iostat lscpu lsblk lsusb lspci lsmod lsof lsb_release sw_vers getconf getent locale tty tput ps pgrep pidof pstree top htop nvidia-smi netstat ss ping dig nslookup host whois traceroute cal sleep yes expr bc dc factor numfmt uuidgen envsubst pbpaste dmesg findmnt":
    LOOKS,
  date: { valued: "-d --date -r -f", attached: "-I", when: { "-s --set": CHANGES } },
  "hostname ifconfig mount alias": { ...UNKNOWN, bare: LOOKS },
  ip: (call, args) =>
    call.raise(args.some((arg) => /^(add|del|delete|set|flush|change|replace|exec)$/.test(arg)) ? "changes" : "none"),
  sysctl: (call, args) => call.raise(args.some((arg) => /=|^-[wp]$/.test(arg)) ? "changes" : "none"),
  journalctl: { when: { "--rotate --vacuum-size --vacuum-time --flush": CHANGES } },
  crontab: { effect: "changes", when: { "-l": LOOKS } },
  kill: { effect: "changes", when: { "-l -0": LOOKS } },
  "pkill killall reboot shutdown umount useradd userdel usermod passwd": CHANGES,
  "systemctl launchctl": {
    effect: "changes",
    bare: LOOKS,
    subcommands: {
      "status show cat list list-units list-unit-files list-timers is-active is-enabled is-failed print": LOOKS,
    },
  },
  openssl: {
    singleDash: true,
    reads: "-in -key -config",
    writes: "-out -keyout -writerand -CAserial",
    when: { "-CAcreateserial": CHANGES },
  },
  "ssh-keygen": { effect: "changes", writes: "-f", when: { "-l -y -F": { effect: "none", writes: "", reads: "-f" } } },
  "open xdg-open code cursor": RUNS,
  sops: {
    ...UNKNOWN,
    writes: "--output",
    when: { "-d --decrypt": READS, "-i --in-place": { effect: "changes", operands: ["write"] } },
  },
  "gpg age": {
    effect: "unknown",
    writes: "-o --output",
    operands: ["mention"],
    when: { "-d --decrypt --verify": { operands: ["read"] } },
  },
});

import { transfer } from "../copying.ts";
import { Options } from "../options.ts";
import { apply, CHANGES, type Handler, LOOKS, READS, RUNS, type Table, UNKNOWN, type Usage } from "../usage.ts";
import { wrapper } from "../wrappers.ts";

const ghApi: Handler = (call, args) => {
  const fields = "-f -F --field --raw-field --input";
  const options = new Options(args, { valued: `${fields} -X --method -H -q --jq -t` });
  const isQuery = options.operands[0] === "graphql" && !args.some((arg) => /mutation|=@/.test(arg));
  const method = options.value("-X --method") ?? (options.has(fields) && !isQuery ? "POST" : "GET");
  if (method.toUpperCase() !== "GET") call.raise("changes");
};

/** `gh pr`, `gh issue` and the like, which share their verbs. */
const ghNoun: Usage = {
  effect: "unknown",
  valued: "-R --repo",
  subcommands: {
    "view list ls status diff checks watch get": LOOKS,
    "create edit close reopen merge comment review delete ready checkout fork sync rerun cancel run upload set login logout":
      CHANGES,
    clone: { effect: "changes", operands: ["text", "write", "text"] },
    download: { effect: "changes", writes: "-D --dir -O --output" },
  },
};

const READ_ONLY_MOUNT = /^\S*[:,](ro|readonly)(,\w+)?$/;

const containerVerbs = (): Table => ({
  "ps ls list images logs inspect version info stats top port history diff search config df events": {
    when: { "-o --output": UNKNOWN },
  },
  "rm rmi stop start restart kill pull push tag up down prune create": CHANGES,
  build: { effect: "changes", writes: "-o --output --iidfile" },
  "save export": { writes: "-o --output" },
  cp: transfer,
  // The project is often mounted where the command runs, so it is judged as if it ran here.
  exec: wrapper({ valued: "-u --user -w --workdir -e --env --env-file --index" }, 1),
  run: (call, args) =>
    apply(
      UNKNOWN,
      call,
      args.filter((arg) => !READ_ONLY_MOUNT.test(arg)),
    ),
});

/** Cloud clients name their verb last, or first in a compound such as `describe-instances`. */
const cloud: Handler = (call, args) => {
  const verbs = new Options(args, { valued: "--profile --region --project" }).operands.slice(0, 4);
  const isQuery = verbs.some((verb) => /^(ls|list|describe|show|get-caller-identity)(-|$)/.test(verb));
  if (/^(s3|storage)$/.test(args[0] ?? "") && args[1] === "cp") transfer(call, args.slice(2));
  else apply(isQuery ? LOOKS : UNKNOWN, call, args);
};

/** Clients of forges, containers, clusters and clouds. */
export const services = (): Table => ({
  "gh glab": {
    ...RUNS,
    subcommands: {
      api: ghApi,
      "search status version help": LOOKS,
      "pr mr issue repo run ci workflow release gist label auth config secret variable cache project extension": ghNoun,
    },
  },
  "docker podman docker-compose": {
    ...UNKNOWN,
    valued: "-f --file -p --context -H",
    subcommands: {
      ...containerVerbs(),
      "compose container image network volume system context": {
        ...UNKNOWN,
        valued: "-f --file -p --profile",
        subcommands: containerVerbs(),
      },
    },
  },
  "kubectl oc helm": {
    ...UNKNOWN,
    valued: "-n --namespace --context --kubeconfig",
    subcommands: {
      "get describe logs top explain version cluster-info api-resources api-versions diff events list ls status history show search lint":
        LOOKS,
      "config auth rollout repo": {
        effect: "changes",
        subcommands: { "view current-context get-contexts can-i status history list": LOOKS },
      },
      "apply create delete patch replace scale label annotate install upgrade uninstall": CHANGES,
      cp: transfer,
    },
  },
  "terraform tofu": {
    ...UNKNOWN,
    singleDash: true,
    enters: "-chdir",
    subcommands: {
      "show output validate version providers graph": LOOKS,
      "state workspace": { effect: "changes", subcommands: { "list show": LOOKS } },
      plan: { ...RUNS, singleDash: true, writes: "-out" },
      fmt: {
        effect: "changes",
        singleDash: true,
        formats: "*.tf *.tfvars",
        operands: ["write"],
        when: { "-check": { ...READS, ...LOOKS } },
      },
      "init apply destroy import": CHANGES,
    },
  },
  "aws gcloud az": cloud,
  "hg svn jj": { ...UNKNOWN, subcommands: { "status st log diff show cat blame annotate info root": LOOKS } },
});

import { describe, expect, it } from "vitest";
import { BASE } from "./support/corpus.ts";
import { createSandbox, REGISTRY, under } from "./support/sandbox.ts";
import { CONFIG, IDENTITY, storeFiles } from "./support/stores.ts";
import { createTwins, runOpenspec } from "./support/twins.ts";

/** Each row is a command, and the diagnostic that it must give, if any. */
async function agreeOnAll(twins, rows, cwd) {
  for (const [words, code] of rows) await twins.agree(words, { code, cwd });
}

describe("OpenSpec and cuecard agree on", { timeout: 600_000 }, () => {
  it("setting up, registering and removing stores", async () => {
    const twins = createTwins({
      file: "x",
      "full/x": "x",
      [`plain/${CONFIG}`]: "schema: spec-driven\n",
      [`old/${CONFIG}`]: "schema: spec-driven\n",
      "old/openspec/specs/pay/spec.md": BASE,
      "old/untracked": "x",
      [`pointer/${CONFIG}`]: "store: a\n",
    });
    await agreeOnAll(twins, [
      ["store list"],
      ["store what", "unknown_store_subcommand"],
      ["list --store a", "no_registered_stores"],
      ["list --store-path a", "store_path_not_supported"],
      ["store setup", "store_setup_id_required"],
      ["store setup a", "store_setup_path_required"],
      ["store setup ../a --path a", "invalid_store_id"],
      ["store setup a --path a"],
      ["store setup a --path a", "store_already_registered"],
      ["store setup a --path b", "store_id_conflict"],
      ["store setup b --path a", "store_metadata_id_mismatch"],
      ["store setup b --path a/b", "store_setup_inside_git_repo"],
      ["store setup b --path file", "store_setup_path_not_directory"],
      ["store setup b --path full", "store_setup_non_empty_directory"],
      ["store setup b --path b --remote=", "store_remote_empty"],
      ["store setup b --path ~/deep/b --remote git@example.invalid:b.git --no-init-git"],
      ["store setup b --path ~/deep/b --remote git@example.invalid:b.git", "store_remote_requires_hand_edit"],
      ["store setup b --path ~/deep/b --init-git"],
      ["store setup old --path old"],
      ["store register", "store_path_required"],
      ["store register none", "store_path_missing"],
      ["store register file", "store_path_not_directory"],
      ["store register full", "store_register_root_unhealthy"],
      ["store register pointer --yes", "store_root_pointer_declared"],
      ["store register plain", "store_register_identity_confirmation_required"],
      ["store register plain --yes"],
      ["store register plain --id other", "store_metadata_id_mismatch"],
      ["store setup plain --path plain"],
      ["store unregister plain"],
      ["store unregister plain", "store_not_found"],
      ["store remove old", "store_remove_confirmation_required"],
      ["store remove old --yes"],
      ["store setup inner --path a/inner --no-init-git"],
      ["store remove a --yes", "store_remove_contains_registered_store"],
      ["store ls"],
      ["new change c --store a"],
      ["status", "no_root_with_registered_stores"],
      ["list --store z", "unknown_store"],
    ]);
    twins.git("a", "remote", "add", "origin", "https://example.invalid/a.git");
    await twins.agree("store register a");
    twins.write({ "home/.gitconfig": "[user]\nuseConfigOnly = true\n" });
    await twins.agree("store setup n --path n", { code: "store_git_identity_missing" });
    twins.write({
      "home/.gitconfig": "[user]\nname = Test\nemail = test@example.invalid\n[core]\nhooksPath = <root>/hooks\n",
      "hooks/pre-commit": "#!/bin/sh\nexit 1\n",
    });
    await twins.agree("store setup n --path n", { code: "store_git_commit_failed" });
    const { PATH } = twins.ours.env;
    const failsInit = createTwins({ "bin/git": '#!/bin/sh\n[ "$1" = var ] || [ "$1" = --version ]\n' });
    for (const sandbox of [failsInit.ours, failsInit.theirs]) sandbox.env.PATH = `${sandbox.root}/bin:${PATH}`;
    await failsInit.agree("store setup n --path n", { code: "store_git_init_failed" });
  });

  it("damaged stores", async () => {
    const identity = (id) => ({ [IDENTITY]: `version: 1\nid: ${id}\nremote: https://example.invalid/a.git\n` });
    const twins = createTwins(
      storeFiles({
        "archive-file": { "openspec/changes/archive": "x" },
        "bad-identity": { [IDENTITY]: "x: [" },
        "changes-file": { "openspec/changes": "x" },
        "config-folder": { [CONFIG]: {} },
        "extra-key": { [IDENTITY]: "version: 1\nid: extra-key\nname: x\n" },
        file: {},
        fragile: { ...identity("fragile"), "openspec/specs": {} },
        gone: {},
        "identity-folder": { [IDENTITY]: {} },
        mismatch: identity("other"),
        "no-commit": {},
        "no-config": { [CONFIG]: null, "openspec/specs": {} },
        "no-identity": { [IDENTITY]: null },
        "no-openspec": { openspec: null },
        "openspec-file": { openspec: "x" },
        "specs-file": { "openspec/specs": "x" },
        yml: { [CONFIG]: null, "openspec/config.yml": "schema: spec-driven\n" },
      }),
    );
    twins.write({ gone: null, file: "x" });
    twins.git("no-commit", "init");
    for (const command of ["init -b main", "add .", "commit -m a", "remote add origin https://example.invalid/b.git"]) {
      twins.git("fragile", ...command.split(" "));
    }
    for (const command of ["checkout -b ahead", "commit --allow-empty -m b", "checkout main", "branch -u ahead"]) {
      twins.git("fragile", ...command.split(" "));
    }
    const { stores } = await twins.agree("store doctor");
    const codes = stores.flatMap((store) => [...store.status, ...store.openspec_root.status]).map(({ code }) => code);
    expect(new Set(codes).size).toBe(17);
    await agreeOnAll(twins, [
      ["store doctor yml"],
      ["doctor --store fragile", "store_remote_divergence"],
      ["list --store mismatch", "store_identity_mismatch"],
      ["list --store no-config", "unhealthy_store_root"],
      ["store register mismatch", "store_path_conflict"],
      ["doctor --store identity-folder", "doctor_failed"],
      ["store setup identity-folder --path identity-folder", "invalid_store_metadata"],
      ["store setup n --path file/n --no-init-git", "store_error"],
      ["store remove file --yes", "store_remove_path_not_directory"],
      ["store remove no-identity --yes", "store_remove_metadata_missing"],
      ["store remove mismatch --yes", "store_metadata_id_mismatch"],
      ["store remove bad-identity --yes", "invalid_store_metadata"],
      ["store remove gone --yes", "store_root_missing"],
    ]);
    await twins.agree("doctor", { cwd: "no-config", code: "openspec_config_missing" });
    twins.write({ [`${REGISTRY}.lock`]: "1 elsewhere" });
    for (const sandbox of [twins.ours, twins.theirs]) sandbox.touch(`${REGISTRY}.lock`);
    await twins.agree("store unregister yml", { code: "store_registry_busy" });
  });

  it("pointers and references", async () => {
    const references = "[a, a, Bad_id, unknown, {id: far, remote: https://example.invalid/far.git}, broken, 5]";
    const twins = createTwins({
      ...storeFiles({
        a: {
          [CONFIG]: "references: [a]\n",
          ...under("openspec/specs", {
            "pay/spec.md": BASE,
            "area/none/spec.md": "# Title\n",
            "long/spec.md": `## Purpose\n${"word ".repeat(100)}\n`,
            "fenced/spec.md": "### purpose ##\n```\nf\n```\nText.\n",
          }),
        },
        broken: { [IDENTITY]: null },
      }),
      [`shop/${CONFIG}`]: `store: a\nreferences: ${references}\n`,
      elsewhere: {},
    });
    await agreeOnAll(
      twins,
      [["doctor", "pointer_declarations_inert"], ["list --specs"], ["context --code-workspace a.json"]],
      "shop",
    );
    twins.write({ "shop/openspec/changes/c": {} });
    const rows = [
      ["doctor", "root_pointer_ignored"],
      ["instructions proposal --change c", "reference_unresolved"],
      ["instructions apply --change c", "reference_root_unhealthy"],
      ["context --code-workspace a.json", "context_file_exists"],
      ["context --code-workspace a.json --force", "reference_invalid_id"],
      ["context --code-workspace no/a.json", "context_output_dir_missing"],
      ["context --code-workspace openspec --force", "context_failed"],
    ];
    await agreeOnAll(twins, rows, "shop");
    twins.write({ "home/config/openspec/config.json": '{"defaultStore": "a"}' });
    await twins.agree("doctor", { cwd: "elsewhere" });
    twins.write({ [REGISTRY]: "x: [" });
    await agreeOnAll(
      twins,
      [
        ["doctor", "reference_registry_unreadable"],
        ["context", "relationship_registry_unreadable"],
        ["store list", "invalid_store_registry"],
      ],
      "shop",
    );
    twins.write({ [`shop/${CONFIG}`]: "store: [a]\n" });
    await twins.agree("doctor", { cwd: "shop", code: "root_pointer_invalid" });
    twins.write({ "shop/openspec/changes": null });
    await twins.agree("schemas", { cwd: "shop", code: "invalid_store_pointer" });
  });

  it("the limit of the reference index, give or take a line", async () => {
    const specs = Array.from({ length: 200 }, (_, index) => [
      `openspec/specs/s${100 + index}/spec.md`,
      `## Purpose\n${"x".repeat(290)}\n`,
    ]);
    const sandbox = createSandbox({
      ...storeFiles({ a: Object.fromEntries(specs) }),
      [CONFIG]: "references: [a]\n",
      "openspec/changes/c": {},
    });
    const words = "instructions apply --change c";
    const [theirs, ours] = [await runOpenspec(sandbox, words), await sandbox.json(words)].map(
      ({ document }) => document.references[0],
    );
    for (const { status } of [theirs, ours]) expect(status).toMatchObject([{ code: "reference_index_truncated" }]);
    expect(Math.abs(ours.specs.length - theirs.specs.length)).toBeLessThanOrEqual(1);
  });
});

it("a store set up by either tool works in the other", async () => {
  const sandbox = createSandbox();
  const theirs = (words) => runOpenspec(sandbox, words);
  for (const [id, maker, user] of [
    ["made-by-openspec", theirs, sandbox.json],
    ["made-by-cuecard", sandbox.json, theirs],
  ]) {
    expect((await maker(`store setup ${id} --path ${id}`)).exitCode).toBe(0);
    expect((await user(`store doctor ${id}`)).document.stores).toMatchObject([
      { id, status: [], git: { has_commits: true } },
    ]);
    await user(`new change refunds --store ${id}`);
    expect((await maker(`list --store ${id}`)).document.changes).toMatchObject([{ name: "refunds" }]);
    expect((await user(`store remove ${id} --yes`)).document.files.deleted).toBe(true);
  }
});

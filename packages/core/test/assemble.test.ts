import { assemble, blocks, render } from "@cuecard/core";
import { expect, test } from "vitest";

const named = (name: string) => ({ id: name, name, content: `About ${name}.` });

test("blocks come in the fixed order: built-ins, other plugins as listed, the config's own, the spliced", () => {
  const plugins = Object.fromEntries(
    ["zebra", "rules", "background-work", "protected-paths", "apple", "plan-mode", "todos"].map((name) => [
      name,
      [named(name)],
    ]),
  );
  expect(blocks({ plugins, blocks: [named("own")] }, [named("spliced")]).map(({ name }) => name)).toEqual([
    ...["todos", "plan-mode", "protected-paths", "background-work", "rules"],
    ...["zebra", "apple", "own", "spliced"],
  ]);
});

test("a block renders as its heading and content, and nothing more", () => {
  expect(render([named("a"), named("b")])).toBe("\n\n# a\nAbout a.\n\n# b\nAbout b.");
  expect(assemble({ blocks: [named("a")] }, [named("b")])).toBe(render([named("a"), named("b")]));
  expect(assemble({})).toBe("");
});

test("a config that is off gives nothing, spliced blocks included", () => {
  expect(assemble({ enabled: false, blocks: [named("a")] }, [named("b")])).toBe("");
});

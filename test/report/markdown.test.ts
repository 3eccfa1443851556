import { expect, test } from "vitest";
import { bullets, code, markdown, markdownTable, prose } from "../../src/report/markdown.js";

test.each([
  ["`a<b>` and <img src=x>", "`a<b>` and \\<img src=x\\>"],
  ["[a](b) *c* _d_ sm_90 $x$ ~y~", "\\[a\\](b) \\*c\\* \\_d\\_ sm_90 \\$x\\$ \\~y\\~"],
  ["in lib/@team.so see https://x.test #12", "in `lib/@team.so` see `https://x.test` `#12`"],
  ["`a``b` ` c\n# d", "`a` `b` \\` c\\\\x0a\\# d"],
])("a message stays text: %j", (text, expected) => {
  expect(prose(text)).toBe(expected);
});

test("a name stays in its cell", () => {
  expect(code("a`b")).toBe("`` a`b ``");
  expect(markdownTable(["operator|"], [{ title: "k", cell: String, isName: true }]).rows).toEqual([
    "| `operator\\|` |",
  ]);
});

test.each([
  [1, 5000, 100],
  [3000, 10, 100],
  [1, 3, 70_000],
])(
  "%i lists of %i rows of %i characters fit in a comment, and say what is left out",
  (lists, rows, length) => {
    const text = markdown([
      "### Failed",
      ...Array(lists).fill(bullets(Array(rows).fill("x".repeat(length)))),
    ]);
    expect(text.length).toBeLessThan(65_536);
    expect(text).toMatch(/^### Failed[^]*not fit here/);
    expect(text.split("<details>").length).toBe(text.split("</details>").length);
  },
);

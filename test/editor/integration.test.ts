import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { runInExtensionHost } from "./harness/extensionHost";

describe("in a real extension host", () => {
  it("passes the integration suite", async () => {
    const suites = readdirSync(join(__dirname, "integration")).filter((name) => name.endsWith(".suite.ts"));
    const imports = suites.map((name) => `require("./integration/${name}");`).join("");
    const entry = `exports.run = () => require("./integration/run").run(() => { ${imports} });`;
    assert.equal(await runInExtensionHost(entry, __dirname), 0);
  });
});

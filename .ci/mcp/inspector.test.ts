import assert from "node:assert/strict";
import { test } from "node:test";
import { inCheckout, packages, run, scratch } from "./support.ts";

for (const name of packages) {
  for (const era of ["legacy", "modern"]) {
    test(`Inspector finds nothing to warn of in ${name} (${era})`, async (t) => {
      const server = [inCheckout(`dist/bin/${name}`), "mcp"];
      const flags = [
        "--protocol-era",
        era,
        "--method",
        "tools/list",
        "--strict",
        "--format",
        "json",
      ];
      const env = { ...process.env, HOME: scratch(t) };
      const { stdout, stderr } = await run("mcp-inspector", ["--cli", ...server, ...flags], {
        env,
      });
      assert(JSON.parse(stdout).result.tools.length > 0);
      assert.doesNotMatch(stderr, /^(Warning|Error): tool/m);
    });
  }
}

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { REVISIONS, run, scratch, serveHttp } from "./support.ts";

// docs/mcp.md says why each is left out. Every other check has to pass.
const SCENARIOS_LEFT_OUT = [
  /^(resources-|sep-2164-|prompts-|completion-|tasks-)/,
  /^tools-call-(image|audio|embedded-resource|mixed-content)$/,
  /^(logging-|tools-call-(with-|sampling|elicitation)|elicitation-|input-required-result-)/,
  /^(json-schema-2020-12|http-custom-header-server-validation)$/,
  /^server-(session-lifecycle|sse-polling)$/,
];
const CHECKS_LEFT_OUT = [
  "sep-2549-prompts-list-caching-hints",
  "sep-2549-resources-list-caching-hints",
  "sep-2549-resources-templates-list-caching-hints",
  "sep-2575-server-rejects-undeclared-capability",
  "sep-2575-missing-capability-http-400",
  "sep-2575-http-server-no-independent-requests-on-stream",
];
const FEWEST_PASSES = { "2025-11-25": 13, "2026-07-28": 51 };

type Check = { id: string; status: string; errorMessage?: string };

for (const revision of REVISIONS) {
  test(`conformance with ${revision}`, async (t) => {
    const { url } = await serveHttp(t, "target/debug/examples/mcp_fixture", ["conformance"]);
    const results = scratch(t);
    const args = ["server", "--url", url.href, "--requirements", revision, "-o", results];
    // Its exit code counts the scenarios left out, so the saved results are judged instead.
    await run("conformance", args).catch(() => {});

    const checks = readdirSync(results).flatMap((folder): Check[] => {
      const scenario = folder.replace(/^server-(.*)-\d{4}-\d\d-\d\dT.*$/, "$1");
      if (SCENARIOS_LEFT_OUT.some((pattern) => pattern.test(scenario))) return [];
      return JSON.parse(readFileSync(join(results, folder, "checks.json"), "utf8"));
    });
    const failed = checks.filter((c) => c.status === "FAILURE" && !CHECKS_LEFT_OUT.includes(c.id));
    assert.deepEqual(failed, []);
    const passed = checks.filter((check) => check.status === "SUCCESS").length;
    assert(passed >= FEWEST_PASSES[revision], `only ${passed} checks passed`);
    t.diagnostic(`${passed} checks passed`);
  });
}

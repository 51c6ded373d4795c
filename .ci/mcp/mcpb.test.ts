import assert from "node:assert/strict";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { type TestContext, test } from "node:test";
import { getMcpConfigForManifest } from "@anthropic-ai/mcpb";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { connect, type Env, failureIn, inCheckout, packages, run, scratch } from "./support.ts";

/** Installs a bundle as a desktop client does, answering each question with its own key. */
async function install(t: TestContext, name: string, extra: Env = {}) {
  const isBundle = (file: string) => file.startsWith(`${name}-`) && file.endsWith(".mcpb");
  const file = readdirSync(inCheckout("dist")).find(isBundle);
  assert(file, `dist has no .mcpb for ${name}`);
  const folder = scratch(t);
  await run("mcpb", ["unpack", inCheckout(`dist/${file}`), folder]);
  await run("mcpb", ["validate", join(folder, "manifest.json")]);

  const manifest = JSON.parse(readFileSync(join(folder, "manifest.json"), "utf8"));
  const keys = Object.keys(manifest.user_config ?? {});
  assert(keys.every((key) => manifest.user_config[key].sensitive));
  const config = await getMcpConfigForManifest({
    manifest,
    extensionPath: folder,
    systemDirs: {},
    userConfig: Object.fromEntries(keys.map((key) => [key, key])),
    pathSeparator: "/",
  });
  assert(config);
  const env = { ...config.env, CAPSMITH_HOME: scratch(t), ...extra };
  const client = await connect(t, new StdioClientTransport({ ...config, env }), "2025-11-25");
  return { client, promised: manifest.tools as { name: string }[] };
}

for (const name of packages) {
  test(`the .mcpb of ${name} is valid, and serves the tools that it lists`, async (t) => {
    const { client, promised } = await install(t, name);
    const names = (tools: { name: string }[]) => tools.map((tool) => tool.name);
    assert.deepEqual(names((await client.listTools()).tools), names(promised));
  });
}

test("the user of a .mcpb signs in with no terminal", async (t) => {
  const exchanges: URLSearchParams[] = [];
  const google = createServer(async (request, response) => {
    exchanges.push(new URLSearchParams(await text(request)));
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify({ access_token: "granted", token_type: "Bearer" }));
  }).listen(0, "127.0.0.1");
  t.after(() => google.close());
  await once(google, "listening");
  const standIn = `http://127.0.0.1:${(google.address() as AddressInfo).port}`;
  const routes = ["oauth2.googleapis.com", "docs.googleapis.com"].map((h) => `${h}=${standIn}`);
  const { client } = await install(t, "google-docs", { CAPSMITH_ROUTE: routes.join() });

  const read = { name: "read_content", arguments: { document_id: "abc" } };
  const consent = new URL(failureIn(await client.callTool(read)).sign_in_url).searchParams;
  assert.equal(consent.get("client_id"), "google_oauth_client_id");

  // What the browser does once the user has agreed.
  const back = await fetch(`${consent.get("redirect_uri")}?code=c&state=${consent.get("state")}`);
  assert.match(await back.text(), /You are signed in/);
  assert.equal(exchanges[0].get("client_secret"), "google_oauth_client_secret");
});

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { userInfo } from "node:os";
import { join } from "node:path";
import { type TestContext, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import {
  call,
  connect,
  emulator,
  inCheckout,
  REVISIONS,
  scratch,
  serveHttp,
  start,
} from "./support.ts";

const TOKEN = "a-made-up-bearer-token";
const WRITERS = 16;

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** Runs nginx with the block that docs/deploying.md gives, and logs which replica answered. */
async function nginx(t: TestContext, [first, second]: URL[]): Promise<{ url: URL; log: string }> {
  const url = new URL(`http://127.0.0.1:${await freePort()}/mcp`);
  const page = readFileSync(inCheckout("docs/deploying.md"), "utf8");
  const hosts: Record<string, string> = { 8080: url.host, 8081: first.host, 8082: second.host };
  const block = page.split("```nginx")[1].split("```")[0];
  const folder = scratch(t);
  const paths = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
  const config = `daemon off; master_process off; user ${userInfo().username}; pid nginx.pid;
    events {}
    http {
      log_format upstream $upstream_addr; access_log access.log upstream;
      ${paths.map((path) => `${path}_temp_path ${path};`).join(" ")}
      ${block.replace(/127\.0\.0\.1:(\d+)/g, (_, port) => hosts[port])}
    }`;
  writeFileSync(join(folder, "nginx.conf"), config);
  const child = start(t, "nginx", ["-p", folder, "-c", "nginx.conf", "-e", "stderr"]);
  child.stderr.pipe(process.stderr);
  while (!(await fetch(url).catch(() => false))) {
    assert.equal(child.exitCode, null);
    await setTimeout(20);
  }
  return { url, log: join(folder, "access.log") };
}

test("no call is lost or doubled when one of two replicas stops under load", async (t) => {
  const { env, documentId: document_id } = await emulator(t);
  const replicaEnv = { ...env, CAPSMITH_MCP_TOKEN: TOKEN, CAPSMITH_RATE_LIMIT: "0" };
  const replica = () => serveHttp(t, "dist/bin/google-docs", ["mcp"], replicaEnv);
  const [stopped, kept] = [await replica(), await replica()];
  const { url, log } = await nginx(t, [stopped.url, kept.url]);
  const requestInit = { headers: { authorization: `Bearer ${TOKEN}` } };
  const dial = (revision: string) =>
    connect(t, new StreamableHTTPClientTransport(url, { requestInit }), revision);
  const clients = await Promise.all(REVISIONS.map(dial));

  const sent: string[] = [];
  let total = Number.POSITIVE_INFINITY;
  stopped.child.once("exit", () => {
    total = sent.length + 200;
  });
  async function write(writer: number): Promise<void> {
    while (sent.length < total) {
      const word = `w${sent.length}`;
      if (sent.push(word) === 200) stopped.child.kill("SIGTERM");
      await call(clients[writer % 2], "insert_text", { document_id, text: `${word} ` });
    }
  }
  await Promise.all(Array.from({ length: WRITERS }, (_, writer) => write(writer)));

  assert.equal(stopped.child.exitCode, 0);
  const { content } = await call(clients[0], "read_content", { document_id });
  assert.deepEqual(content.trim().split(" ").sort(), sent.sort());
  const answerers = readFileSync(log, "utf8").split("\n");
  assert(answerers.filter((host) => host === stopped.url.host).length >= 50);
  t.diagnostic(`${sent.length} writes`);
});

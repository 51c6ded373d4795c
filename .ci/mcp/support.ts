import assert from "node:assert/strict";
import { type ChildProcess, execFile, spawn } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import type { TestContext } from "node:test";
import { promisify } from "node:util";
import { type CallToolResult, Client, type Transport } from "@modelcontextprotocol/client";

export type Env = Record<string, string>;

export const REVISIONS = ["2025-11-25", "2026-07-28"] as const;
export const run = promisify(execFile);

export function inCheckout(path: string): string {
  assert(process.env.CHECKOUT, "run .ci/checks/mcp");
  return join(process.env.CHECKOUT, path);
}

export const packages = readdirSync(inCheckout("capabilities"));

export function scratch(t: TestContext): string {
  const folder = mkdtempSync(join(tmpdir(), "capsmith-mcp-"));
  t.after(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Starts a program that is killed when the test ends. */
export function start(t: TestContext, program: string, args: string[], env: Env = {}) {
  const child = spawn(program, args, { env: { PATH: process.env.PATH, ...env } });
  t.after(() => child.kill("SIGKILL"));
  return child;
}

async function firstLines(stream: Readable, count: number): Promise<string[]> {
  const lines: string[] = [];
  for await (const line of createInterface(stream)) {
    if (lines.push(line) === count) break;
  }
  stream.resume();
  return lines;
}

export async function serveHttp(
  t: TestContext,
  program: string,
  args: string[],
  env: Env = {},
): Promise<{ child: ChildProcess; url: URL }> {
  const child = start(t, inCheckout(program), [...args, "--http", "0"], env);
  const [line] = await firstLines(child.stderr, 1);
  return { child, url: new URL(line.replace("listening on ", "")) };
}

/** Starts the Docs emulator. `env` points a server at it. */
export async function emulator(t: TestContext): Promise<{ env: Env; documentId: string }> {
  const child = start(t, inCheckout("target/debug/google-docs-emulator"), []);
  const [route, documentId] = await firstLines(child.stdout, 2);
  const env = {
    CAPSMITH_HOME: scratch(t),
    CAPSMITH_ROUTE: route.replace("CAPSMITH_ROUTE=", ""),
    CAPSMITH_SECRET_GOOGLE_RUNTIME_TOKEN: "made-up-token",
  };
  return { env, documentId };
}

/** Lists the tools too, which makes the client check each result against its output schema. */
export async function connect(t: TestContext, transport: Transport, revision: string) {
  const mode = revision < "2026" ? "legacy" : { pin: revision };
  const client = new Client({ name: "check", version: "1" }, { versionNegotiation: { mode } });
  t.after(() => client.close());
  await client.connect(transport);
  await client.listTools();
  return client;
}

export async function call(client: Client, name: string, args: Record<string, unknown>) {
  const result = await client.callTool({ name, arguments: args });
  assert(!result.isError, JSON.stringify(result));
  return result.structuredContent as Record<string, string>;
}

export function failureIn(result: CallToolResult): Record<string, string> {
  const [block] = result.content;
  assert(result.isError && block.type === "text", JSON.stringify(result));
  return JSON.parse(block.text);
}

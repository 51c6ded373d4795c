import assert from "node:assert/strict";
import { test } from "node:test";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { call, connect, emulator, failureIn, inCheckout, REVISIONS } from "./support.ts";

for (const revision of REVISIONS) {
  test(`the official client edits a document over stdio with ${revision}`, async (t) => {
    const { env } = await emulator(t);
    const server = { command: inCheckout("dist/bin/google-docs"), args: ["mcp"], env };
    const client = await connect(t, new StdioClientTransport(server), revision);

    const { document_id } = await call(client, "create_document", { title: "Notes" });
    await call(client, "insert_text", { document_id, text: "Hello, wörld 🌍" });
    await call(client, "replace_text", { document_id, find: "Hello", replace: "Goodbye" });
    const { content } = await call(client, "read_content", { document_id });
    assert.equal(content.trim(), "Goodbye, wörld 🌍");

    const refused = await client.callTool({ name: "insert_text", arguments: { document_id } });
    assert.equal(failureIn(refused).code, "invalid_parameters");
  });
}

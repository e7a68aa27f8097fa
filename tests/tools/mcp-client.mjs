// The official MCP client, one JSON line at a time: it starts the server named by its arguments, prints the
// server's tools, then calls `sessions` with each line of its input and prints the result.
import { createInterface } from "node:readline";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const [command, ...args] = process.argv.slice(2);
const client = new Client({ name: "rolecall-tests", version: "1.0.0" });
await client.connect(new StdioClientTransport({ command, args, env: process.env }));
console.log(JSON.stringify(await client.listTools()));

for await (const line of createInterface({ input: process.stdin })) {
  const result = await client.callTool({ name: "sessions", arguments: JSON.parse(line) });
  console.log(JSON.stringify(result));
}
await client.close();

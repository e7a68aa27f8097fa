// An MCP server with two tools, for sessions to be given. It creates the file named by its argument on starting.
import { writeFileSync } from "node:fs";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";

writeFileSync(process.argv[2], "");
const server = new McpServer({ name: "notes", version: "1.0.0" });
for (const name of ["lookup", "erase"]) {
  server.registerTool(name, { description: name }, () => ({
    content: [{ type: "text", text: `${name} ran` }],
  }));
}
await server.connect(new StdioServerTransport());

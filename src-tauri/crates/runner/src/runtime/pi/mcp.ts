// Pi's MCP client, without the user's `mcp.json`: only the servers that Rolecall's extension registers start.
import { createMcpExtension } from "@earendil-works/pi-coding-agent";

export default createMcpExtension({
  loadConfig: () => ({ servers: [], errors: [], autoEnableCodemode: false }),
  // A server that is still being fetched would otherwise miss the first request.
  startupWaitMs: 60_000,
});

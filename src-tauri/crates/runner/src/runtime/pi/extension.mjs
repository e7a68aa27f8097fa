// Rolecall's Pi extension. It decides nothing: every tool call is put to Rolecall, over Pi's RPC dialogs.
import { readFileSync } from "node:fs";

const launch = JSON.parse(readFileSync(new URL("launch.json", import.meta.url), "utf8"));

/** Asks Rolecall. A refusal, or no answer at all, throws. */
async function ask(context, question, body) {
  const reply = await context.ui.input(question, JSON.stringify(body), { signal: context.signal });
  const { ok, text } = JSON.parse(reply ?? '{"text":"The session is ending."}');
  if (!ok) throw new Error(text);
  return text;
}

export default function rolecall(pi) {
  for (const { name, description, parameters } of launch.tools) {
    pi.registerTool({
      name,
      label: name,
      description,
      parameters,
      async execute(callId, input, _signal, _onUpdate, context) {
        const text = await ask(context, "rolecall:call", { callId, tool: name, input });
        return { content: [{ type: "text", text }], details: {} };
      },
    });
  }

  // An error that left this function would end the launch.
  for (const { label, name, config } of launch.mcpServers) {
    try {
      pi.registerMcpServer(name, config);
    } catch (error) {
      const reason = error.message.replace(/^Invalid MCP server registered by extension ".*?": /, "");
      pi.on("session_start", (_event, context) => {
        context.ui.notify(`The MCP server \`${label}\` was not started: ${reason}`);
      });
    }
  }

  pi.on("tool_call", async ({ toolCallId, toolName, input }, context) => {
    try {
      await ask(context, "rolecall:permission", { callId: toolCallId, tool: toolName, input });
    } catch (refusal) {
      return { block: true, reason: refusal.message };
    }
  });

  // Counted here because Pi would have sent the next request before an abort from outside arrived.
  let iterations = 0;
  pi.on("turn_end", ({ toolResults }, context) => {
    if (toolResults.length === 0) return;
    iterations += 1;
    if (iterations === launch.maxIterations) {
      context.ui.notify("rolecall:max-iterations");
      context.abort();
    }
  });
}

import type { Hooks, PluginInput } from "@opencode-ai/plugin";

export async function brainspike({ client, directory }: PluginInput): Promise<Hooks> {
  /** The sessions that get a briefing with their first message, and why they started. */
  const unbriefed = new Map<string, string>();

  /**
   * Notices wait until the model answers. OpenCode shows only its latest toast, and draws
   * a new conversation over one that came before it.
   */
  const notices: string[] = [];

  async function send(name: string, session: string, fields: Record<string, unknown>): Promise<string> {
    const reply = await sendEvent({ hook_event_name: name, session_id: session, cwd: directory, ...fields });
    if (reply.notice !== "") {
      notices.push(reply.notice);
    }
    return reply.context;
  }

  async function showNotices(): Promise<void> {
    const message = notices.splice(0).join("\n");
    if (message === "") {
      return;
    }
    try {
      await client.tui.showToast({ body: { message, variant: "info" } });
    } catch {
      // There is no screen.
    }
  }

  return {
    event: async ({ event }) => {
      if (event.type === "session.created") {
        unbriefed.set(event.properties.info.id, event.properties.info.parentID ? "subagent" : "startup");
      } else if (event.type === "message.updated" && event.properties.info.role === "assistant") {
        // A fork is created empty, and then gets its parent's messages with the briefing.
        unbriefed.delete(event.properties.info.sessionID);
      } else if (event.type === "session.compacted" || event.type === "session.idle") {
        await send(event.type, event.properties.sessionID, {});
        void showNotices();
      } else if (event.type === "message.part.updated" && event.properties.part.type === "step-start") {
        void showNotices();
      }
    },

    "chat.message": async ({ sessionID }, { message, parts }) => {
      const last = parts.at(-1);
      if (!last) {
        return;
      }
      // The text of an attached file, and what plugins add, is marked as synthetic.
      const prompt = joinTexts(...parts.map((part) => (part.type === "text" && !part.synthetic ? part.text : "")));
      const source = unbriefed.get(sessionID);
      unbriefed.delete(sessionID);
      const briefing = source ? await send("session.created", sessionID, { source }) : "";
      const text = joinTexts(briefing, await send("chat.message", sessionID, { prompt, prompt_id: message.id }));
      if (text !== "") {
        // Parts are stored in the order of their ids.
        parts.push({ id: `${last.id}b`, sessionID, messageID: message.id, type: "text", text, synthetic: true });
      }
    },

    "tool.execute.after": async ({ tool, sessionID, callID, args }, result) => {
      // The result of an MCP server's tool has another shape.
      if (typeof result?.output !== "string") {
        return;
      }
      const context = await send("tool.execute.after", sessionID, {
        tool_name: tool,
        tool_input: args,
        tool_use_id: callID,
        error: result.metadata?.exit ? result.output : "",
        tool_response: tool === "bash" && result.metadata?.exit === 0 ? result.output : "",
      });
      result.output = joinTexts(result.output, context);
    },
  };
}

import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";

export default function brainspike(pi: ExtensionAPI): void {
  /** The briefing is made while the user types, and goes with the first prompt. */
  let briefing: Promise<HookReply> = Promise.resolve(silence);

  function send(ctx: ExtensionContext, name: string, fields: Record<string, unknown>): Promise<HookReply> {
    return sendEvent({ hook_event_name: name, session_id: ctx.sessionManager.getSessionId(), cwd: ctx.cwd, ...fields });
  }

  function notify(ctx: ExtensionContext, reply: HookReply): void {
    if (reply.notice !== "" && ctx.hasUI) {
      ctx.ui.notify(reply.notice, "info");
    }
  }

  pi.on("session_start", (_event, ctx) => {
    const hasMessages = ctx.sessionManager.getEntries().some((entry) => entry.type === "message");
    const parent = ctx.sessionManager.getHeader()?.parentSession;
    let source = "startup";
    if (hasMessages) {
      source = parent ? "fork" : "resume";
    }
    briefing = send(ctx, "session_start", { source, parent_session: parent });
  });

  pi.on("session_compact", async (_event, ctx) => {
    await send(ctx, "session_compact", {});
  });

  pi.on("agent_end", async (_event, ctx) => {
    notify(ctx, await send(ctx, "agent_end", { transcript_path: ctx.sessionManager.getSessionFile() }));
  });

  pi.on("before_agent_start", async (event, ctx) => {
    const start = await briefing;
    briefing = Promise.resolve(silence);
    // A run that another extension starts has no prompt.
    const reply = "prompt" in event ? await send(ctx, "before_agent_start", { prompt: event.prompt }) : silence;
    notify(ctx, start);
    notify(ctx, reply);
    const content = joinTexts(start.context, reply.context);
    return content === "" ? undefined : { message: { customType: "brainspike", content, display: false } };
  });

  pi.on("tool_result", async (event, ctx) => {
    const output = event.content.map((part) => (part.type === "text" ? part.text : "")).join("\n");
    const reply = await send(ctx, "tool_result", {
      tool_name: event.toolName,
      tool_input: event.input,
      tool_use_id: event.toolCallId,
      error: event.isError ? output : "",
      tool_response: event.toolName === "bash" && !event.isError ? output : "",
    });
    notify(ctx, reply);
    return reply.context === "" ? undefined : { content: [...event.content, { type: "text", text: reply.context }] };
  });
}

// Tells git session of each conversation, by running: git session hook opencode EVENT
// Without git session it does nothing.
import { spawnSync } from "node:child_process";

const flags = [];

export const GitSession = async ({ directory }) => {
  // By session id. A subagent's has its parent's id.
  const sessions = new Map();
  const session = (id) => sessions.get(id) ?? sessions.set(id, {}).get(id);

  const hook = (event, id, members) => {
    const { parent } = session(id);
    const input = JSON.stringify({
      session_id: parent ?? id,
      agent_id: parent && id,
      cwd: directory,
      pid: process.pid,
      ...members,
    });
    const args = ["session", "hook", "opencode", event, ...flags];
    const options = { cwd: directory, input, timeout: 15000 };
    try {
      return JSON.parse(spawnSync("git", args, options).stdout).context;
    } catch {
      return undefined;
    }
  };

  const close = () => {
    for (const [id, s] of sessions) {
      if (s.started && !s.parent) hook("end", id, {});
    }
    sessions.clear();
  };

  return {
    "chat.message": async ({ sessionID }, { parts }) => {
      const s = session(sessionID);
      if (!s.started) {
        s.started = true;
        s.packet = hook(s.parent ? "subagent" : "start", sessionID, {});
      }
      const typed = parts.filter((p) => p.type === "text" && !p.synthetic);
      const prompt = typed.map((p) => p.text).join("\n");
      s.news = hook("prompt", sessionID, { prompt });
      s.said = s.error = undefined;
      s.busy = true;
    },

    "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
      const { packet, news } = sessions.get(sessionID) ?? {};
      system.push(...[packet, news].filter(Boolean));
    },

    "experimental.text.complete": async ({ sessionID }, { text }) => {
      session(sessionID).said = text;
    },

    "tool.execute.after": async ({ sessionID, tool, callID, args }, result) => {
      const context = hook("tool", sessionID, {
        tool_name: tool,
        tool_use_id: callID,
        tool_input: args,
        exit_code: result?.metadata?.exit,
      });
      if (context && typeof result?.output === "string") {
        result.output += "\n\n" + context;
      }
    },

    "shell.env": async ({ sessionID }, { env }) => {
      if (sessionID) {
        env.OPENCODE_SESSION_ID = session(sessionID).parent ?? sessionID;
      }
    },

    event: async ({ event: { type, properties } }) => {
      if (type === "session.created") {
        session(properties.info.id).parent = properties.info.parentID;
      }
      const id = properties?.sessionID;
      const s = sessions.get(id);
      if (type === "session.compacted" && s) {
        s.packet = hook("start", id, { source: "compact" });
      }
      if (type === "session.error" && s) s.error = properties.error;
      if ((type === "session.idle" || type === "session.error") && s?.busy) {
        s.busy = false;
        hook("stop", id, { last_assistant_message: s.said, error: s.error });
      }
    },

    dispose: async () => close(),
  };
};

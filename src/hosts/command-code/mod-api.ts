// As much of Command Code's mod API as sayso uses. The host ships no types for it.

interface SessionState {
  sessionId?: string;
  messages: readonly unknown[];
  interrupted?: boolean;
}

export interface Stopping {
  state: SessionState;
  lastAssistantText: string;
}

type ToolResult = { ok: true; content: { type: "text"; text: string }[] } | { ok: false; error: string };

export interface ModApi {
  cwd?: string;
  ui: { notify(message: string): void };
  addFlag(name: string, flag: { type: "string" | "boolean"; description: string }): void;
  /** Gives nothing while the mod is being loaded. */
  getFlag(name: string): string | boolean | undefined;
  on(event: string, handler: (event: unknown) => void): void;
  hooks(hooks: {
    appendSystemPrompt?(round: { state: SessionState }): string;
    onStop?(
      stop: Stopping,
      context?: { signal?: AbortSignal },
    ): Promise<{ continue: true; reason: string } | undefined>;
  }): void;
  addTool(tool: {
    schema: { name: string; description: string; input_schema: object };
    readOnly: boolean;
    run(call: { input: unknown; signal?: AbortSignal }): Promise<ToolResult>;
  }): void;
  addCommand(command: {
    name: string;
    description: string;
    argumentHint: string;
    handler(call: { args?: string }): { message: string };
  }): void;
}

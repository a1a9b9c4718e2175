import type { HarnessName } from "../harness";
import { claudeCodeSettings } from "./claude-code";
import { codexSettings } from "./codex";
import { geminiSettings } from "./gemini";
import type { HarnessSettings } from "./settings";

export const SETTINGS: Record<HarnessName, HarnessSettings> = {
  "claude-code": claudeCodeSettings,
  codex: codexSettings,
  gemini: geminiSettings,
};

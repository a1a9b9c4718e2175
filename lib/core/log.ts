import { type Logger, pino } from "pino";
import { maskSecrets } from "@/lib/masking/mask";

interface LoggedError {
  message: string;
  code?: unknown;
  stack?: string;
  cause?: LoggedError;
}

/** Only these fields: a library's error may carry the whole request that failed, headers and all. */
function describe(error: unknown): LoggedError {
  if (!(error instanceof Error)) return { message: maskSecrets(String(error)) };
  return {
    message: maskSecrets(error.message),
    code: Reflect.get(error, "code"),
    stack: error.stack && maskSecrets(error.stack),
    cause: error.cause instanceof Error ? describe(error.cause) : undefined,
  };
}

/** One JSON line for each event, on stderr. */
export function createLog(level: string): Logger {
  return pino({ level, serializers: { err: describe } }, process.stderr);
}

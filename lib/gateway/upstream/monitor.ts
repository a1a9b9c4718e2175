import type { Bus } from "@/lib/store/bus";

export interface LogLine {
  at: Date;
  /** Whose process wrote it. */
  user: string | null;
  text: string;
}

export interface Contact {
  at: Date;
  /** Why it failed, if it did. */
  error?: string;
}

const KEPT_LINES = 500;
const LINE_LENGTH = 2000;

/** What this replica has seen of each App: its latest output, and how the last contact went. */
export class Monitor {
  readonly #lines = new Map<string, LogLine[]>();
  readonly #contacts = new Map<string, Contact>();

  constructor(private readonly bus: Bus) {}

  /** The text must be scrubbed already, as a cut could hide part of a secret from the scrubber. */
  log(app: string, user: string | undefined, text: string): void {
    const lines = this.#lines.get(app) ?? [];
    this.#lines.set(app, lines);
    if (lines.push({ at: new Date(), user: user ?? null, text: text.slice(0, LINE_LENGTH) }) > KEPT_LINES) {
      lines.shift();
    }
  }

  contacted(app: string, user: string | undefined, error?: string): void {
    const previous = this.#contacts.get(app);
    this.#contacts.set(app, { at: new Date(), error });
    if (previous && previous.error === error) return;
    this.log(app, user, error ? `[gateway] Failed: ${error}` : "[gateway] Connected");
    this.bus.publish("app");
  }

  lines(app: string): readonly LogLine[] {
    return this.#lines.get(app) ?? [];
  }

  lastContact(app: string): Contact | undefined {
    return this.#contacts.get(app);
  }

  forget(app: string): void {
    this.#lines.delete(app);
    this.#contacts.delete(app);
  }
}

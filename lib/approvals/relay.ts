import { newId } from "@/lib/base/id";
import type { Core } from "@/lib/core/core";
import { placeOf } from "./record";

/** Under what one PostgreSQL notice can carry. */
const CHUNK_LENGTH = 7000;
/** How long to wait for a replica to answer, and then for each further chunk. */
const SILENCE_MS = 2500;

/**
 * Lets a replica read text that only another one has in memory. The text travels sealed over the bus,
 * as `call? <question> <ref>` and then `call= <question> <answer> <index> <count> <chunk>`.
 * Returns the function that asks the other replicas.
 */
export function startRelay(
  core: Core,
  readHere: (ref: string) => Promise<string | undefined>,
): (ref: string) => Promise<string | undefined> {
  const { bus, vault } = core;
  const listeners = new Map<string, (fields: string[]) => void>();

  async function answer(question: string, ref: string): Promise<void> {
    const text = await readHere(ref);
    if (text === undefined) return;
    const sealed = vault.seal(text, placeOf(ref, "relay"));
    const count = Math.ceil(sealed.length / CHUNK_LENGTH);
    const id = newId();
    for (let index = 0; index < count; index++) {
      const chunk = sealed.slice(index * CHUNK_LENGTH, (index + 1) * CHUNK_LENGTH);
      bus.publish("relay", `call= ${question} ${id} ${index} ${count} ${chunk}`);
    }
  }

  bus.subscribe("relay", (notice = "") => {
    const [type, question = "", ...fields] = notice.split(" ");
    if (type === "call=") listeners.get(question)?.(fields);
    else if (type === "call?" && !listeners.has(question)) {
      void core.jobs.run("approval-relay", () => answer(question, String(fields[0])));
    }
  });

  return async (ref) => {
    if (!core.store.notices) return undefined;
    const question = newId();
    const sealed = await new Promise<string | undefined>((resolve) => {
      const silence = setTimeout(resolve, SILENCE_MS, undefined);
      const chunks: string[] = [];
      let received = 0;
      let followed: string | undefined;
      listeners.set(question, ([id, index, count, chunk = ""]) => {
        // Several replicas may have seen the call. The first to answer is enough.
        followed ??= id;
        if (id !== followed) return;
        chunks[Number(index)] = chunk;
        silence.refresh();
        if (++received < Number(count)) return;
        clearTimeout(silence);
        resolve(chunks.join(""));
      });
      bus.publish("relay", `call? ${question} ${ref}`);
    });
    listeners.delete(question);
    return sealed && vault.open(sealed, placeOf(ref, "relay"));
  };
}

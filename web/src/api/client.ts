import { noteAnswer } from "./outage";
import type { Api } from "./schema";

export type Verb = keyof Api["verbs"];
export type Input<V extends Verb> = Api["verbs"][V]["input"];
export type Output<V extends Verb> = Api["verbs"][V]["output"];

export class Refusal extends Error {
  constructor(
    readonly status: number,
    readonly reason: string,
    message: string,
    readonly data: Record<string, unknown> = {},
  ) {
    super(message);
  }

  /** Whether the very same call may succeed later. */
  get temporary(): boolean {
    return this.status === 0 || this.status === 429 || this.status >= 500;
  }
}

export const unreachable = () => new Refusal(0, "unreachable", "The server cannot be reached.");

/** Reads the server's answer, or whatever a proxy in front of it said instead. */
export function readAnswer<T>(status: number, text: string): T {
  let body: { reason?: string; message: string; data: Record<string, unknown> };
  try {
    body = JSON.parse(text);
  } catch {
    if (status !== 413) throw unreachable();
    throw new Refusal(status, "too_large", "That is more than the server accepts. Send something smaller.");
  }
  if (status === 200) return body as T;
  throw body?.reason ? new Refusal(status, body.reason, body.message, body.data) : unreachable();
}

export async function call<V extends Verb>(
  verb: V,
  input: Input<V>,
  options: { idempotencyKey?: string; signal?: AbortSignal; keepalive?: boolean } = {},
): Promise<Output<V>> {
  const { idempotencyKey, signal = null, keepalive } = options;
  const [status, text] = await fetch(`/api/v1/${verb.replace("_", "/")}`, {
    method: "POST",
    headers: {
      "Content-Type": "application/json",
      ...(idempotencyKey && { "Idempotency-Key": idempotencyKey }),
    },
    body: JSON.stringify(input),
    signal,
    keepalive,
  })
    .then(async (response) => [response.status, await response.text()] as const)
    .catch(() => Promise.reject(unreachable()));
  try {
    const answer = readAnswer<Output<V>>(status, text);
    noteAnswer(verb);
    return answer;
  } catch (refusal) {
    noteAnswer(verb, (refusal as Refusal).reason);
    throw refusal;
  }
}

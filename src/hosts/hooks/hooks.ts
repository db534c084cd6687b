import { Bridge, type SessionRef } from "../bridge.ts";
import type { HookHost, HookOutput, Meta, Translation } from "./translation.ts";

/** A host's translation with its bridges: all that the server and the command hook have in common. */
export class Hooks {
  readonly #host: HookHost;
  readonly #oneShot: boolean;
  readonly #translation: Translation;
  readonly #bridges = new Map<string, Bridge>();
  /** Only a hook's answer reaches the user, so a notice waits for the next one. */
  readonly #notices: string[] = [];
  #latest: Bridge | undefined;
  #version: string | undefined;

  constructor(host: HookHost, { oneShot }: { oneShot: boolean }) {
    this.#host = host;
    this.#oneShot = oneShot;
    this.#translation = host.translation((directory) => this.#bridgeAt(directory));
  }

  setVersion(version: string | undefined): void {
    this.#version = version;
  }

  /** A hook's output as the host reads it. */
  async answer(payload: unknown): Promise<string> {
    const output = await this.output(payload);
    return typeof output === "string" ? output : JSON.stringify(output);
  }

  /** After a fault it changes nothing. */
  async output(payload: unknown): Promise<HookOutput | string> {
    const output = await (async () => this.#translation.hook(payload))().catch((error) =>
      (this.#latest ?? this.#bridgeAt(process.cwd())).guard("hook", () => {
        throw error;
      }),
    );
    if (typeof output === "string") return output;
    const lines = [output?.systemMessage, ...this.#notices.splice(0)].filter(Boolean);
    return { ...output, systemMessage: lines.join("\n") || undefined };
  }

  isFromModel(meta: Meta): boolean {
    return this.#translation.isFromModel(meta);
  }

  /** One of the agent's tools. */
  tool(name: string, input: unknown, meta: Meta): string {
    const { session, directory } = this.#translation.caller(meta);
    return this.#bridgeAt(directory).tool(session, name, input);
  }

  close(): void {
    for (const bridge of this.#bridges.values()) bridge.close();
  }

  #bridgeAt(directory: string): Bridge {
    const notify = (message: string): unknown => this.#notices.push(message);
    const shell = (session: SessionRef) => this.#host.shell(session, directory);
    const bridge =
      this.#bridges.get(directory) ??
      new Bridge({ host: this.#host.name, directory, notify, shell, oneShot: this.#oneShot });
    this.#bridges.set(directory, bridge);
    bridge.setVersion(this.#version);
    this.#latest = bridge;
    return bridge;
  }
}

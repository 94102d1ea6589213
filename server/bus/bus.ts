/** Passing news between nodes, and short-lived bytes. Anything on it may be lost. */
export interface Bus {
  /** False when there can be no other node, which spares relaying and polling. */
  readonly shared: boolean;
  /** While it is false, silence from other nodes says nothing about them. */
  readonly connected: boolean;
  /** Reaches each subscriber at most once, the sender included. Never throws or waits. */
  publish(channel: string, message: string): void;
  /** Calls `listening` each time the subscription starts to work. Returns the way to end it. */
  subscribe(channel: string, listener: (message: string) => void, listening: () => void): () => void;
  /** Lifetimes are in milliseconds. These four fail quickly while the bus is not connected. */
  set(key: string, bytes: Uint8Array, lifetime: number): Promise<void>;
  get(key: string): Promise<Uint8Array | undefined>;
  delete(key: string): Promise<void>;
  /** Sets a key to no bytes, atomically and only if it has no value. Says whether it did. */
  claim(key: string, lifetime: number): Promise<boolean>;
  close(): Promise<void>;
}

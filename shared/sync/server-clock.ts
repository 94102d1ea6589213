const READINGS = 6;

export class ServerClock {
  #offsets: number[] = [];
  #offset = 0;

  now(): number {
    return Date.now() + this.#offset;
  }

  /** A message can only be late, so of the recent readings the one that is furthest ahead is the truest. */
  hear(serverTime: number): void {
    this.#offsets = [...this.#offsets.slice(1 - READINGS), serverTime - Date.now()];
    this.#offset = Math.max(...this.#offsets);
  }
}

const SLOTS = 256;

/** Ends a list. Entry 0 is never used. */
const NONE = 0;

/** Hands out whole numbers by rising slot, while more are being added. Each slot is a linked list. */
export class DepthQueue {
  /** The slot being emptied. */
  slot = 0;
  size = 0;
  private readonly heads = new Int32Array(SLOTS);
  /** Pairs of an item and the place of the next pair. */
  private entries = new Int32Array(1 << 16);
  private used = 2;
  private free = NONE;
  private firstZ = 0.5;
  private slotsPerUnit = 0.5;

  /** The slots share out `depth`, from `firstZ` on. */
  clear(firstZ: number, depth: number): void {
    this.firstZ = firstZ;
    this.slotsPerUnit = SLOTS / depth;
    this.heads.fill(NONE);
    this.slot = 0;
    this.size = 0;
    this.used = 2;
    this.free = NONE;
  }

  slotAt(z: number): number {
    const slot = (z - this.firstZ) * this.slotsPerUnit;
    return slot < SLOTS ? Math.max(0, slot) | 0 : SLOTS - 1;
  }

  /** An item for a slot that has passed comes out next. */
  add(item: number, slot: number): void {
    let entry = this.free;
    if (entry === NONE) {
      if (this.used === this.entries.length) this.enlarge();
      entry = this.used;
      this.used += 2;
    } else {
      this.free = this.entries[entry + 1];
    }
    const list = Math.max(slot, this.slot);
    this.entries[entry] = item;
    this.entries[entry + 1] = this.heads[list];
    this.heads[list] = entry;
    this.size++;
  }

  /** The queue must not be empty. */
  take(): number {
    while (this.heads[this.slot] === NONE) this.slot++;
    const entry = this.heads[this.slot];
    this.heads[this.slot] = this.entries[entry + 1];
    this.entries[entry + 1] = this.free;
    this.free = entry;
    this.size--;
    return this.entries[entry];
  }

  private enlarge(): void {
    const entries = new Int32Array(2 * this.entries.length);
    entries.set(this.entries);
    this.entries = entries;
  }
}

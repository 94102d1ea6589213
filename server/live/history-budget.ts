import { Recent } from '#shared/data/recent';
import { FEWEST_KEPT, sizeOf } from './history.ts';
import type { LiveLayer } from './live-layer.ts';
import { isStored, STREAM_LIFETIME, type Stream } from './stream.ts';

/** Frozen and unstored frames cannot be given up. With this many budgets of them, heavy rooms must wait. */
const OVERDRAFT = 2;

interface Usage {
  layer: LiveLayer;
  bytes: number;
  /** Whether `shrinkTo` would free any of them. */
  canShrink: boolean;
}

/**
 * Shares a node's memory for pushed frames between rooms. Only a room that holds more than an even share ever
 * gives any up, and never what is frozen or not yet stored.
 */
export class HistoryBudget {
  readonly #mostBytes: number;
  readonly #usage = new Recent<string, Usage>(Infinity, STREAM_LIFETIME);

  constructor(mostBytes: number) {
    this.#mostBytes = mostBytes;
  }

  note(layer: LiveLayer, stream: Stream | undefined): void {
    if (!stream || stream.base) {
      this.#usage.delete(layer.key);
      return;
    }
    const canShrink = !stream.hold && (stream.entries.length > FEWEST_KEPT || isStored(stream));
    this.#usage.set(layer.key, { layer, bytes: sizeOf(stream.entries), canShrink });
  }

  layersOf(room: string): LiveLayer[] {
    return this.#usage.values().flatMap(({ layer }) => (layer.room === room ? layer : []));
  }

  /** While the node is over its budget: the layer that should shrink next, and to what size. */
  nextCut(): { layer: LiveLayer; bytes: number } | undefined {
    const { total, overShare } = this.#totals();
    if (total <= this.#mostBytes) return undefined;
    const overOf = ({ layer }: Usage): number => overShare(layer.room);
    const heaviest = this.#usage
      .values()
      .filter((usage) => usage.canShrink && overOf(usage) > 0)
      .sort((a, b) => overOf(b) - overOf(a) || b.bytes - a.bytes)
      .at(0);
    if (!heaviest) return undefined;
    const excess = Math.min(total - this.#mostBytes, overOf(heaviest));
    return { layer: heaviest.layer, bytes: heaviest.bytes - excess };
  }

  mustWait(room: string): boolean {
    const { total, overShare } = this.#totals();
    return total > OVERDRAFT * this.#mostBytes && overShare(room) > 0;
  }

  #totals(): { total: number; overShare(room: string): number } {
    const byRoom = new Map<string, number>();
    let total = 0;
    for (const { layer, bytes } of this.#usage.values()) {
      byRoom.set(layer.room, (byRoom.get(layer.room) ?? 0) + bytes);
      total += bytes;
    }
    return { total, overShare: (room) => (byRoom.get(room) ?? 0) - this.#mostBytes / byRoom.size };
  }
}

import { createTrack, ENTRY_BYTES, type Track, writeEntry } from '#shared/protocol/motion-codec';
import type { Member } from './member.ts';

export interface Slot {
  readonly number: number;
  readonly track: Track;
  member: Member;
  tempo: Tempo;
  waiting: boolean;
}

/** The timing of all the cameras that share an interval. */
interface Tempo {
  interval: number;
  dueAt: number;
  waiting: number;
  members: number;
}

/** Encodes a room's motion once for all its viewers: at once when it is quiet, and in batches when it is busy. */
export class MotionFeed {
  readonly #slots = new Map<string, Slot>();
  readonly #tempos = new Map<number, Tempo>();
  readonly #send: (frame: Buffer, onlyMover: string | undefined) => void;
  #waiting: Slot[] = [];
  #timer: NodeJS.Timeout | undefined;
  #timerAt = Number.POSITIVE_INFINITY;

  constructor(send: (frame: Buffer, onlyMover: string | undefined) => void) {
    this.#send = send;
  }

  slotOf(id: string): Slot | undefined {
    return this.#slots.get(id);
  }

  /** Sets whose motion is sent, and at what interval. */
  assign(intervals: ReadonlyMap<Member, number>): void {
    this.flush();
    const ids = new Set([...intervals.keys()].map(({ id }) => id));
    for (const id of this.#slots.keys()) if (!ids.has(id)) this.#slots.delete(id);
    const taken = new Set([...this.#slots.values()].map(({ number }) => number));
    for (const tempo of this.#tempos.values()) tempo.members = 0;
    let number = 0;
    for (const [member, interval] of intervals) {
      const tempo = this.#tempos.get(interval) ?? { interval, dueAt: 0, waiting: 0, members: 0 };
      const slot = this.#slots.get(member.id);
      this.#tempos.set(interval, tempo);
      if (slot) Object.assign(slot, { member, tempo });
      else if (member.motion) {
        while (taken.has(number)) number++;
        const track = createTrack(member.motion);
        this.#slots.set(member.id, { number: number++, track, member, tempo, waiting: false });
      }
      if (member.motion) tempo.members++;
    }
  }

  moved({ id }: Member): void {
    const slot = this.#slots.get(id);
    if (!slot) return;
    const { tempo } = slot;
    if (!slot.waiting) {
      slot.waiting = true;
      tempo.waiting++;
      this.#waiting.push(slot);
    }
    // With nobody else to wait for, a sample near its time goes out fresh, and the timer only catches the last.
    const slack = tempo.members === 1 ? tempo.interval / 4 : 0;
    const now = performance.now();
    if (now >= tempo.dueAt - slack) this.flush();
    else if (tempo.dueAt + slack < this.#timerAt) {
      clearTimeout(this.#timer);
      this.#timerAt = tempo.dueAt + slack;
      this.#timer = setTimeout(() => this.flush(), this.#timerAt - now);
    }
  }

  flush(): void {
    const waiting = this.#waiting;
    if (waiting.length === 0) return;
    clearTimeout(this.#timer);
    this.#timerAt = Number.POSITIVE_INFINITY;
    this.#waiting = [];
    const now = performance.now();
    for (const tempo of this.#tempos.values()) {
      // A camera that rides along with a quicker one has not used its own turn.
      if (tempo.waiting > 0 && now > tempo.dueAt - tempo.interval / 2) {
        // A lone mover's samples set the phase. Several keep to the clock, as timers always fire a little late.
        const allowance = tempo.members === 1 ? 0 : tempo.interval / 2;
        tempo.dueAt = (now - tempo.dueAt > allowance ? now : tempo.dueAt) + tempo.interval;
      }
      tempo.waiting = 0;
    }
    const bytes = Buffer.allocUnsafe(waiting.length * ENTRY_BYTES);
    let length = 0;
    for (const slot of waiting) {
      const { motion, exact } = slot.member;
      slot.waiting = false;
      if (motion) length = writeEntry(bytes, length, slot.number, slot.track, motion, exact);
    }
    this.#send(bytes.subarray(0, length), waiting.length === 1 ? waiting[0].member.id : undefined);
  }
}

import { BallroomError } from '#shared/protocol/errors';

const MAX_WAITING = 400;
/** Well below the total, so that one room cannot have another's jobs refused. */
const MAX_WAITING_IN_ROOM = 100;

interface Waiter {
  room: string;
  start(): void;
}

/**
 * Shares a few threads between rooms. Rooms take turns, and the last free thread is kept for a room that has
 * none, so one room's jobs never hold up another's.
 */
export class FairQueue {
  readonly #threads: number;
  /** The room of each running job. */
  readonly #running: string[] = [];
  #waiting: Waiter[] = [];

  constructor(threads: number) {
    this.#threads = threads;
  }

  /** Waits for the room's turn, unless the signal aborts first. */
  async run<Result>(room: string, signal: AbortSignal, work: () => Promise<Result>): Promise<Result> {
    signal.throwIfAborted();
    const inRoom = this.#waiting.filter((waiter) => waiter.room === room).length;
    if (inRoom >= MAX_WAITING_IN_ROOM || this.#waiting.length >= MAX_WAITING) {
      throw new BallroomError('too-fast', 'Too many jobs are waiting. Try again shortly.');
    }
    await this.#turn(room, signal);
    try {
      return await work();
    } finally {
      this.#running.splice(this.#running.indexOf(room), 1);
      // The room has had its turn, so its other jobs go to the back.
      this.#waiting.sort((first, second) => Number(first.room === room) - Number(second.room === room));
      this.#startJobs();
    }
  }

  #turn(room: string, signal: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      const leave = (): void => {
        this.#remove(waiter);
        reject(signal.reason);
      };
      const waiter = {
        room,
        start(): void {
          signal.removeEventListener('abort', leave);
          resolve();
        },
      };
      signal.addEventListener('abort', leave);
      this.#waiting.push(waiter);
      this.#startJobs();
    });
  }

  #remove(waiter: Waiter): void {
    this.#waiting = this.#waiting.filter((other) => other !== waiter);
  }

  #startJobs(): void {
    for (let free = this.#threads - this.#running.length; free > 0; free--) {
      const ofIdleRoom = this.#waiting.find(({ room }) => !this.#running.includes(room));
      const next = ofIdleRoom ?? (free > 1 ? this.#waiting[0] : undefined);
      if (!next) return;
      this.#remove(next);
      this.#running.push(next.room);
      next.start();
    }
  }
}

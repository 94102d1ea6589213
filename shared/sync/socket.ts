import { backoff } from '../async/backoff.ts';
import { BEAT_INTERVAL, type ClientMessage, type ServerMessage, SILENCE } from '../protocol/messages.ts';

/** What the browser's WebSocket and the one from `ws` have in common. */
export interface WebSocketLike {
  binaryType: string;
  send(data: string | Uint8Array<ArrayBuffer>): void;
  close(): void;
  addEventListener(type: 'open' | 'close' | 'error', listener: () => void): void;
  addEventListener(type: 'message', listener: (event: { data: unknown }) => void): void;
}

export type WebSocketConstructor = new (url: string) => WebSocketLike;

export interface SocketListener {
  opened(): void;
  received(message: ServerMessage | Uint8Array): void;
  lost(): void;
  /** Whether a hello or an edit has no answer yet. */
  awaitsAnswer(): boolean;
  silenceChanged(): void;
}

const TICK = 1000;
/** How many milliseconds late an answer or a beat may be before the server counts as silent. */
const PATIENCE = 4000;

/** A socket that comes back by itself until it is closed. */
export class ReconnectingSocket {
  /** Whether the socket is open, but the server is late. */
  isSilent = false;
  readonly #create: () => WebSocketLike;
  readonly #listener: SocketListener;
  readonly #watchdog = setInterval(() => this.#checkSilence(), TICK);
  #socket: WebSocketLike | undefined;
  #retry: ReturnType<typeof setTimeout> | undefined;
  #failures = 0;
  /** The milliseconds since the last message, and how many of them an answer has been awaited for. */
  #quiet = 0;
  #awaited = 0;

  constructor(create: () => WebSocketLike, listener: SocketListener) {
    this.#create = create;
    this.#listener = listener;
    this.#open();
  }

  /** Only between `opened` and `lost`. */
  send(message: ClientMessage | Uint8Array<ArrayBuffer>): void {
    this.#socket?.send(message instanceof Uint8Array ? message : JSON.stringify(message));
  }

  close(): void {
    clearInterval(this.#watchdog);
    clearTimeout(this.#retry);
    this.#drop();
  }

  #open(): void {
    const socket = this.#create();
    const isCurrent = (): boolean => socket === this.#socket;
    this.#socket = socket;
    this.#quiet = this.#awaited = 0;
    socket.binaryType = 'arraybuffer';
    socket.addEventListener('open', () => isCurrent() && this.#listener.opened());
    socket.addEventListener('message', ({ data }) => isCurrent() && this.#receive(data));
    socket.addEventListener('close', () => isCurrent() && this.#reopen());
    // A close follows every error, but `ws` throws one that nobody listens to.
    socket.addEventListener('error', () => {});
  }

  #receive(data: unknown): void {
    this.#quiet = this.#awaited = 0;
    const message: ServerMessage | Uint8Array =
      typeof data === 'string' ? JSON.parse(data) : new Uint8Array(data as ArrayBuffer);
    if ('type' in message && message.type === 'welcome') this.#failures = 0;
    this.#listener.received(message);
    this.#setSilent(false);
  }

  /** Counts ticks and not time, so that a sleeping tab or a busy script does not blame the server. */
  #checkSilence(): void {
    if (!this.#socket) return;
    this.#quiet += TICK;
    if (this.#listener.awaitsAnswer()) this.#awaited += TICK;
    if (this.#quiet > SILENCE) this.#reopen();
    else if (Math.max(this.#awaited, this.#quiet - BEAT_INTERVAL) > PATIENCE) this.#setSilent(true);
  }

  #setSilent(silent: boolean): void {
    if (silent === this.isSilent) return;
    this.isSilent = silent;
    this.#listener.silenceChanged();
  }

  #reopen(): void {
    this.#drop();
    this.#retry = setTimeout(() => this.#open(), backoff(this.#failures++));
    this.#listener.lost();
  }

  #drop(): void {
    const socket = this.#socket;
    this.#socket = undefined;
    this.isSilent = false;
    socket?.close();
  }
}

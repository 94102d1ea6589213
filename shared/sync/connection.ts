import { defer, ignorable } from '../async/deferred.ts';
import { createEmitter } from '../async/emitter.ts';
import { isPassing, retry } from '../async/retry.ts';
import { BallroomError, type ErrorCode, errorFrom, type Problem } from '../protocol/errors.ts';
import type { RoomLink } from '../protocol/link.ts';
import { PROTOCOL_VERSION, type ServerMessage, SILENCE, type Welcome } from '../protocol/messages.ts';
import type { Notice } from '../protocol/notices.ts';
import type { RoomSecrets } from '../protocol/rooms.ts';
import type { Change, RoomDocument } from '../room/document.ts';
import { randomId } from '../room/ids.ts';
import { followingAfterCall } from '../room/presenter.ts';
import type { Operation, Transition } from '../room/revert.ts';
import { requestRoom, unreachable } from './api.ts';
import { fetchBlob, postBlob } from './blobs.ts';
import type { ConnectionStatus, Presence, RoomClient, RoomEvents, Viewer } from './client.ts';
import { Edits } from './edits.ts';
import { OwnPresence } from './own-presence.ts';
import { Roster } from './roster.ts';
import { ServerClock } from './server-clock.ts';
import { ReconnectingSocket, type WebSocketConstructor } from './socket.ts';

/** Trying again would get the same answer. */
const FINAL_CODES: ErrorCode[] = ['unauthorised', 'link-replaced', 'no-room', 'version', 'newer-data'];

export interface ConnectOptions {
  /** Node 20 has none of its own: pass the one from `ws`. */
  WebSocket?: WebSocketConstructor;
  /** A private token, such as `randomId(16)`. The same token is the same viewer, also after a reload. */
  identity?: string;
  name?: string;
  colour?: string;
  /** For scripts: neither listed nor counted among the viewers, and follows no presenter. */
  unseen?: boolean;
  /** Fails as `unreachable` when the first attempt does. Without this, it keeps trying. */
  failFast?: boolean;
}

export class Connection implements RoomClient {
  readonly link: RoomLink;
  readonly ready: Promise<void>;
  status: ConnectionStatus = 'connecting';
  document: RoomDocument;
  followerCount = 0;
  notices: readonly Notice[] = [];
  secrets: RoomSecrets = { view: '', pictures: '' };
  readonly #options: Required<ConnectOptions>;
  readonly #client = randomId(16);
  readonly #events = createEmitter<RoomEvents>();
  readonly #welcomed = defer();
  readonly #clock = new ServerClock();
  readonly #roster = new Roster();
  readonly #edits = new Edits({
    send: (message) => this.#socket.send(message),
    postBlob: (bytes, signal) => postBlob(this.link, bytes, signal),
    changed: (news) => {
      this.#publish();
      if (news) this.#events.emit('error', news);
    },
  });
  readonly #presence: OwnPresence;
  readonly #socket: ReconnectingSocket;
  #state: 'connecting' | 'online' | 'offline' | 'closed' = 'connecting';

  constructor(link: RoomLink, options: Required<ConnectOptions>) {
    this.link = link;
    this.ready = this.#welcomed.promise;
    this.document = this.#edits.replica.document;
    this.#options = options;
    this.#presence = new OwnPresence(options.name, options.colour, {
      send: (message) => this.#socket.send(message),
      now: () => this.now(),
      isLed: () => this.leader !== null,
    });
    const address = `${link.base.replace(/^http/, 'ws')}api/socket`;
    this.#socket = new ReconnectingSocket(() => new options.WebSocket(address), {
      opened: () => this.#greet(),
      received: (message) => (message instanceof Uint8Array ? this.#move(message) : this.#receive(message)),
      lost: () => this.#lose(),
      awaitsAnswer: () => this.#state !== 'online' || this.#edits.awaitsAnswer,
      silenceChanged: () => this.#publish(),
    });
  }

  get self(): Viewer {
    return this.#presence.self;
  }

  get viewers(): ReadonlyMap<string, Viewer> {
    return this.#roster.viewers;
  }

  get viewerCount(): number {
    return this.#roster.count;
  }

  get leader(): string | null {
    return this.#roster.leaderOf(this.self.following);
  }

  get hasPendingEdits(): boolean {
    return this.#edits.replica.pendingCount > 0;
  }

  on: RoomClient['on'] = this.#events.on;

  now = (): number => this.#clock.now();

  cameraOf: RoomClient['cameraOf'] = (viewer) => this.#roster.cameraOf(viewer);

  request: RoomClient['request'] = (path, init) => requestRoom(this.link, path, init);

  readBlob: RoomClient['readBlob'] = (hash, signal) =>
    this.#patiently(() => fetchBlob(this.link, hash, signal), signal);

  writeBlob: RoomClient['writeBlob'] = (bytes) => this.#patiently(() => postBlob(this.link, bytes));

  edit(changes: Change[]): Promise<void> {
    return ignorable(this.submit({ changes }).then(() => {}));
  }

  submit(operation: Operation, blobs: readonly Uint8Array[] = []): Promise<Transition | undefined> {
    if (this.#state === 'closed')
      return ignorable(Promise.reject(new BallroomError('closed', 'The connection to the room is closed.')));
    const stored = this.#edits.submit(operation, blobs);
    stored.catch((error) => this.#state !== 'closed' && this.#events.emit('error', error));
    this.#publish();
    return stored;
  }

  withdraw(operation: Operation): boolean {
    const isGone = this.#edits.withdraw(operation);
    this.#publish();
    return isGone;
  }

  setPresence(fields: Partial<Presence>): void {
    if (this.#presence.set(fields)) this.#events.emit('viewers');
  }

  setSpeaking(speaking: boolean): void {
    this.#presence.setSpeaking(speaking);
  }

  async close(): Promise<void> {
    const { replica } = this.#edits;
    for (
      let waiting = Number.POSITIVE_INFINITY;
      replica.pendingCount > 0 && replica.pendingCount < waiting;
    ) {
      waiting = replica.pendingCount;
      await this.#untilAnswered(SILENCE);
    }
    const unsaved = replica.pendingCount;
    const error = new BallroomError(
      'closed',
      `The connection was closed with ${unsaved} edits not known to be saved.`,
    );
    this.#end(error);
    if (unsaved > 0) throw error;
  }

  /** Resolves when every edit is answered, or after the timeout. */
  #untilAnswered(timeout: number): Promise<void> {
    return new Promise((resolve) => {
      const finish = (): void => {
        stop();
        clearTimeout(timer);
        resolve();
      };
      const stop = this.on('status', () => this.#edits.replica.pendingCount === 0 && finish());
      const timer = setTimeout(finish, timeout);
    });
  }

  #patiently<Result>(attempt: () => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    const giveUpIfClosed = (error: BallroomError): never => {
      throw this.#state === 'closed' && isPassing(error) ? new BallroomError('closed', error.message) : error;
    };
    return retry(() => attempt().catch(giveUpIfClosed), signal);
  }

  #greet(): void {
    const { room, secret } = this.link;
    const { identity, unseen } = this.#options;
    const { since } = this.#edits.replica;
    const who = { client: this.#client, identity, unseen, profile: this.#presence.introduce() };
    this.#socket.send({ type: 'hello', version: PROTOCOL_VERSION, room, secret, since, ...who });
  }

  #move(frame: Uint8Array): void {
    this.#roster.readMotion(frame);
    this.#events.emit('motion');
  }

  #receive(message: ServerMessage): void {
    switch (message.type) {
      case 'welcome':
        this.#enter(message);
        break;
      case 'committed':
        this.#edits.replica.commit(message.seq, message.edits);
        this.#edits.resume();
        this.#publish();
        break;
      case 'unsaved':
        this.#edits.sendAgainLater(errorFrom(message));
        break;
      case 'roster':
        this.#roster.update(message, this.self.id);
        this.#showViewers();
        break;
      case 'standing':
        this.followerCount = message.followers;
        this.#presence.motion.setPace(message.pace);
        this.#events.emit('viewers');
        break;
      case 'unfollow':
        if (this.self.following === message.viewer) this.setPresence({ following: null });
        break;
      case 'recolour':
        this.setPresence({ colour: message.colour });
        break;
      case 'links':
        this.#learn(message.secrets);
        break;
      case 'notices':
        this.notices = message.notices;
        this.#events.emit('notices');
        break;
      case 'beat':
        this.#clock.hear(message.time);
        this.#socket.send({ type: 'beat' });
        break;
      case 'error':
        this.#fail(message);
    }
  }

  #enter(welcome: Welcome): void {
    this.#state = 'online';
    this.#clock.hear(welcome.time);
    this.#roster.update(welcome.roster, welcome.viewer);
    this.followerCount = welcome.followers;
    this.notices = welcome.notices;
    this.#learn(welcome.secrets);
    this.#presence.welcome(welcome);
    this.#edits.replica.welcome(welcome);
    this.#edits.resume();
    this.#welcomed.resolve();
    this.#publish();
    this.#showViewers();
    this.#events.emit('notices');
  }

  #learn(secrets: RoomSecrets): void {
    this.secrets = secrets;
    this.#events.emit('secrets', secrets);
  }

  #showViewers(): void {
    // If the leader has left, the room needs this viewer's own camera again.
    this.#presence.sendMotion();
    this.#events.emit('viewers');
    this.#events.emit('motion');
  }

  #fail(problem: Problem): void {
    const error = errorFrom(problem);
    const refusedHello = this.#state !== 'online' && problem.code === 'invalid';
    // A damaged room would keep a newcomer waiting for ever. Those who were in it wait for it to be restored.
    const impatient = this.#state === 'connecting' && (this.#options.failFast || problem.code === 'corrupt');
    if (FINAL_CODES.includes(problem.code) || refusedHello || impatient) this.#end(error);
    // A server that restarts says so, and the status shows it well enough.
    if (problem.code !== 'unavailable') this.#events.emit('error', error);
  }

  #lose(): void {
    if (this.#state === 'connecting' && this.#options.failFast) {
      this.#fail(unreachable(this.link.base));
      return;
    }
    this.#state = 'offline';
    this.#presence.disconnect();
    this.#edits.pause();
    this.#publish();
  }

  #end(reason: Error): void {
    if (this.#state === 'closed') return;
    this.#state = 'closed';
    this.#socket.close();
    this.#presence.disconnect();
    this.#edits.pause();
    this.#edits.replica.abandon(reason);
    this.#welcomed.reject(reason);
    this.#publish();
  }

  #publish(): void {
    const { document } = this.#edits.replica;
    const whileOpen = this.#state === 'online' ? this.#edits.status : this.#state;
    const status = this.#socket.isSilent && this.#state !== 'offline' ? 'silent' : whileOpen;
    const [oldDocument, oldStatus] = [this.document, this.status];
    this.document = document;
    this.status = status;
    if (document !== oldDocument) {
      const following = followingAfterCall(
        this.self,
        oldDocument.settings.presenter,
        document.settings.presenter,
      );
      if (!this.#options.unseen && following !== this.self.following) this.setPresence({ following });
      this.#events.emit('document', document);
    }
    if (status !== oldStatus) this.#events.emit('status', status);
  }
}

import { BallroomError } from '#shared/protocol/errors';
import type { Hello, Welcome } from '#shared/protocol/messages';
import { decodeMotion, encodeMotion, type Motion } from '#shared/protocol/motion';
import type { LinkName, RoomSecrets } from '#shared/protocol/rooms';
import type { Role } from '#shared/room/document';
import { announce } from './announce.ts';
import type { Applied } from './commit.ts';
import { DocumentText } from './document-text.ts';
import { Ledger, type Progress } from './ledger.ts';
import { NoticeBoard } from './notice-board.ts';
import { type Peer, packet } from './peer.ts';
import { Audience, NO_STANDING } from './presence/audience.ts';
import type { LocalMember } from './presence/member.ts';
import { PresenterTimeout } from './presenter-timeout.ts';
import { Relay } from './relay.ts';
import { Seat } from './seat.ts';
import { linkOpenedBy, roomSecrets, secretsKnownTo } from './secrets.ts';
import type { Services } from './services.ts';

/** How long a viewer who has left can come back to their own camera. */
const CAMERA_MEMORY = 3_600_000;

/** A socket that asks to join. */
export interface Guest extends Peer {
  /** Takes the seat, unless the socket has closed in the meantime. */
  enter(role: Role, generation: number, takeSeat: () => Seat): void;
}

export function wrongSecret(): BallroomError {
  return new BallroomError(
    'unauthorised',
    'This link does not open the room. It may have been replaced: ask for a new one.',
  );
}

export function linkReplaced(): BallroomError {
  return new BallroomError('link-replaced', 'The owner has replaced this link. Ask for the new one.');
}

export interface RoomListener {
  /** This node has stored these edits. */
  committed(applied: Applied[]): void;
  linksChanged(): void;
  closed(reason: BallroomError): void;
}

/** A room that is open on this node. */
export class HostedRoom {
  readonly id: string;
  readonly services: Services;
  readonly ledger: Ledger;
  readonly audience: Audience;
  readonly board: NoticeBoard;
  readonly presenterTimeout: PresenterTimeout;
  readonly relay: Relay | undefined;
  readonly text = new DocumentText();
  secrets: Required<RoomSecrets>;
  readonly #peers = new Set<Peer>();
  readonly #idle: NodeJS.Timeout;
  readonly #listener: RoomListener;
  #closed: BallroomError | undefined;

  constructor(
    id: string,
    loaded: ConstructorParameters<typeof Ledger>[1],
    services: Services,
    listener: RoomListener,
  ) {
    this.id = id;
    this.services = services;
    this.#listener = listener;
    this.secrets = roomSecrets(services.store.key, id, loaded.generations);
    this.ledger = new Ledger(id, loaded, services, {
      advanced: (applied, own) => this.#advanced(applied, own),
      linksChanged: () => this.#linksChanged(),
      lost: (error) => this.close(error),
    });
    this.audience = new Audience({
      peers: this.#peers,
      motionInterval: services.limits.motionInterval,
      presenter: () => this.ledger.state.document.settings.presenter?.viewer,
      counted: () => {
        this.presenterTimeout.check();
        this.relay?.viewersChanged();
      },
    });
    this.board = new NoticeBoard(this.#peers);
    this.relay = services.bus.shared ? new Relay(id, services, this) : undefined;
    this.presenterTimeout = new PresenterTimeout(services, this.ledger, this.audience);
    this.presenterTimeout.check();
    this.#idle = setTimeout(() => this.#closeIfIdle(), services.limits.idleTime).unref();
  }

  /** Puts off the time at which an unused room leaves memory. */
  touch(): void {
    if (!this.#closed) this.#idle.refresh();
  }

  /** The link that a secret belongs to. */
  async linkOf(secret: string): Promise<LinkName> {
    this.touch();
    // Another node may have replaced the link a moment ago.
    if (this.relay && !linkOpenedBy(secret, this.secrets)) await this.ledger.refresh();
    // Without the bus, no hint of that would come.
    else if (!this.services.bus.connected) await this.ledger.refresh().catch(() => {});
    const link = linkOpenedBy(secret, this.secrets);
    if (!link) throw wrongSecret();
    return link;
  }

  /** Catches up, checks access again and sends the welcome. */
  async join(hello: Hello, guest: Guest): Promise<void> {
    const { client, since, secret } = hello;
    const camera = await this.services.bus.get(this.#cameraKey(guest.viewer)).catch(() => undefined);
    return new Promise((resolve, fail) => {
      const admit = (progress: Progress): void => {
        const role = linkOpenedBy(secret, this.secrets);
        if (this.#closed || !role || role === 'pictures') {
          fail(this.#closed ?? wrongSecret());
          return;
        }
        guest.enter(role, this.ledger.generations[role], () =>
          this.#seat(guest, hello, progress, camera && decodeMotion(camera)),
        );
        resolve();
      };
      this.ledger.visit({ returning: since === null ? undefined : { client, since }, admit, fail });
    });
  }

  leave(peer: Peer, member: LocalMember | undefined): void {
    this.#peers.delete(peer);
    this.touch();
    if (member?.motion) {
      this.services.bus
        .set(this.#cameraKey(member.id), encodeMotion(member.motion), CAMERA_MEMORY)
        .catch(() => {});
    }
    if (member && !this.#closed) this.audience.leave(member, peer);
  }

  close(reason: BallroomError): void {
    if (this.#closed) return;
    this.#closed = reason;
    clearTimeout(this.#idle);
    for (const part of [this.presenterTimeout, this.relay, this.audience, this.board]) part?.close();
    for (const peer of this.#peers) peer.end(reason);
    this.#listener.closed(reason);
  }

  #cameraKey(viewer: string): string {
    return `camera:${this.id}:${viewer}`;
  }

  #seat(peer: Peer, hello: Hello, progress: Progress, remembered: Motion | undefined): Seat {
    const { audience } = this;
    const member = hello.unseen ? undefined : audience.join(peer, hello.profile);
    const welcome: Omit<Welcome, 'document' | 'roster'> = {
      type: 'welcome',
      viewer: peer.viewer,
      role: peer.role,
      secrets: secretsKnownTo(peer.role, this.secrets),
      time: Date.now(),
      seq: this.ledger.state.seq,
      ...progress,
      ...(member?.standing ?? NO_STANDING),
      motion: member?.motion ?? remembered ?? null,
      notices: this.board.notices,
    };
    this.#peers.add(peer);
    peer.sendPieces([
      Buffer.from(`${JSON.stringify(welcome).slice(0, -1)},"document":`),
      ...this.text.piecesOf(this.ledger.state.document, peer.viewer),
      Buffer.from(`,"roster":{${audience.roster.whole(audience.count)}}}`),
    ]);
    const colour = member?.profile.colour ?? hello.profile.colour;
    if (colour !== hello.profile.colour) peer.send(packet({ type: 'recolour', colour }));
    return new Seat(this, peer, member);
  }

  #advanced(applied: Applied[], own: Applied[]): void {
    announce(applied, this.ledger.state.seq, this.#peers);
    if (own.length > 0) {
      this.relay?.hint();
      this.#listener.committed(own);
    }
    const presenterChanged = applied.some(
      ({ before, after }) => before.settings.presenter !== after.settings.presenter,
    );
    if (presenterChanged && !this.#closed) this.audience.recount();
  }

  #linksChanged(): void {
    const { generations } = this.ledger;
    this.secrets = roomSecrets(this.services.store.key, this.id, generations);
    for (const peer of this.#peers) {
      if (peer.generation !== generations[peer.role]) peer.end(linkReplaced());
      else peer.send(packet({ type: 'links', secrets: secretsKnownTo(peer.role, this.secrets) }));
    }
    this.#listener.linksChanged();
  }

  #closeIfIdle(): void {
    if (this.#peers.size > 0) return;
    if (this.board.own.length > 0 || this.ledger.isBusy) this.touch();
    else this.close(new BallroomError('unavailable', 'The room was being put away. Try again.'));
  }
}

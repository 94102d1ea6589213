import { setTimeout as sleep } from 'node:timers/promises';
import { Throttle } from '#shared/async/throttle';
import { PROTOCOL_VERSION } from '#shared/protocol/messages';
import { motionFromJson } from '#shared/protocol/motion';
import { randomId } from '#shared/room/ids';
import type { Bus } from '../bus/bus.ts';
import type { Ledger } from './ledger.ts';
import type { NoticeBoard, Posting } from './notice-board.ts';
import type { Audience } from './presence/audience.ts';
import type { Member } from './presence/member.ts';
import type { Summary } from './presence/remote-viewers.ts';
import type { PresenterTimeout } from './presenter-timeout.ts';
import type { Services } from './services.ts';

type News =
  | { type: 'hint' }
  | { type: 'arrival' }
  | { type: 'viewers'; summary: Summary }
  | { type: 'motion'; viewer: string; motion: (number | null)[] }
  | { type: 'notices'; postings: Posting[] };

/** What a node has not repeated for this many intervals is forgotten. */
const MISSED_REPEATS = 4;
const SUMMARY_INTERVAL = 30;
/** How long a room that has just opened waits to hear who and what is on the other nodes. */
const GREETING_TIME = 100;
const NOBODY: Summary = { members: [], crowd: { count: 0, following: [] } };

interface Parts {
  ledger: Ledger;
  audience: Audience;
  board: NoticeBoard;
  presenterTimeout: PresenterTimeout;
}

function channelOf(room: string): string {
  return `room:${PROTOCOL_VERSION}:${room}`;
}

/** Tells the nodes that have a room open, this one included, to look at its row. */
export function hintEveryNode(bus: Bus, room: string): void {
  bus.publish(channelOf(room), JSON.stringify({ type: 'hint' } satisfies News));
}

/** Keeps one room in step with the same room on other nodes. Any message may be lost, so all are repeated. */
export class Relay {
  /** Resolves once the other nodes have had time to answer. */
  readonly greeted: Promise<void>;
  readonly #node = randomId();
  readonly #channel: string;
  readonly #services: Services;
  readonly #room: Parts;
  readonly #summaries = new Throttle(
    () => this.#sendSummary(),
    () => SUMMARY_INTERVAL,
  );
  readonly #timer: NodeJS.Timeout;
  readonly #unsubscribe: () => void;
  #lastSummary = '';
  #refresh: 'none' | 'running' | 'again' = 'none';
  #closed = false;

  constructor(id: string, services: Services, room: Parts) {
    this.#channel = channelOf(id);
    this.#services = services;
    this.#room = room;
    this.greeted = sleep(services.bus.connected ? GREETING_TIME : 0);
    this.#timer = setInterval(() => this.#tick(), services.limits.relayInterval).unref();
    this.#unsubscribe = services.bus.subscribe(
      this.#channel,
      (message) => this.#hear(JSON.parse(message)),
      () => {
        // The presenter's node may take longer than this one to find the bus again.
        room.presenterTimeout.extend();
        this.#send({ type: 'arrival' });
        this.#tick();
      },
    );
  }

  /** Says that the room's row has changed. */
  hint(): void {
    this.#send({ type: 'hint' });
  }

  viewersChanged(): void {
    this.#summaries.request();
  }

  moved({ id, motion }: Member): void {
    if (motion) this.#send({ type: 'motion', viewer: id, motion });
  }

  posted(posting: Posting): void {
    this.#send({ type: 'notices', postings: [posting] });
  }

  close(): void {
    this.#send({ type: 'viewers', summary: NOBODY });
    this.#closed = true;
    clearInterval(this.#timer);
    this.#summaries.cancel();
    this.#unsubscribe();
  }

  get #lifetime(): number {
    return MISSED_REPEATS * this.#services.limits.relayInterval;
  }

  #send(news: News): void {
    if (!this.#closed)
      this.#services.bus.publish(this.#channel, JSON.stringify({ node: this.#node, ...news }));
  }

  /** Only what has changed, or two nodes would answer each other's summaries for ever. */
  #sendSummary(): void {
    const summary = this.#room.audience.summary();
    const text = JSON.stringify(summary, (key, value) =>
      key === 'motion' || key === 'exact' || key === 'activeAt' ? !value : value,
    );
    if (text !== this.#lastSummary) this.#send({ type: 'viewers', summary });
    this.#lastSummary = text;
  }

  #repeat(): void {
    const postings = this.#room.board.own;
    if (postings.length > 0) this.#send({ type: 'notices', postings });
    this.#lastSummary = '';
    this.#summaries.request();
  }

  #tick(): void {
    if (this.#closed) return;
    const { audience } = this.#room;
    this.#catchUp();
    this.#repeat();
    if (audience.remote.expire(this.#lifetime)) audience.recount();
  }

  /** However many hints come while the database is slow, one more reading covers them. */
  async #catchUp(): Promise<void> {
    const isFirst = this.#refresh === 'none';
    this.#refresh = 'again';
    while (isFirst && this.#refresh === 'again' && !this.#closed) {
      this.#refresh = 'running';
      // The ledger has logged the failure, and the next tick tries again.
      await this.#room.ledger.refresh().catch(() => {});
    }
    if (isFirst) this.#refresh = 'none';
  }

  #hear(news: News & { node: string }): void {
    const { audience, board } = this.#room;
    if (news.node === this.#node) return;
    if (news.type === 'hint') this.#catchUp();
    else if (news.type === 'arrival') this.#repeat();
    else if (news.type === 'notices')
      for (const posting of news.postings) board.hear(posting, this.#lifetime);
    else if (news.type === 'viewers') {
      for (const member of audience.remote.update(news.node, news.summary)) audience.roster.moved(member);
      audience.recount();
    } else {
      const member = audience.remote.find(news.node, news.viewer);
      if (member) audience.move(member, motionFromJson(news.motion));
    }
  }
}

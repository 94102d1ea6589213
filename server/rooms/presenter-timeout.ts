import type { Ledger } from './ledger.ts';
import type { Audience } from './presence/audience.ts';
import type { Services } from './services.ts';

/** Ends a presentation once its presenter has been away for longer than a reload takes. */
export class PresenterTimeout {
  readonly #services: Services;
  readonly #ledger: Ledger;
  readonly #audience: Audience;
  #absent: string | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(services: Services, ledger: Ledger, audience: Audience) {
    this.#services = services;
    this.#ledger = ledger;
    this.#audience = audience;
  }

  /** Call it when the presenter or the viewers may have changed. */
  check(): void {
    const presenter = this.#ledger.state.document.settings.presenter?.viewer;
    const absent = presenter && !this.#audience.has(presenter) ? presenter : undefined;
    if (absent === this.#absent) return;
    this.close();
    this.#absent = absent;
    if (absent)
      this.#timer = setTimeout(() => this.#free(absent), this.#services.limits.presenterGrace).unref();
  }

  /** Gives a presenter who is away their whole grace again. */
  extend(): void {
    this.#timer?.refresh();
  }

  close(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  #free(absent: string): void {
    // Without the bus, a presenter on another node only seems to be away.
    if (!this.#services.bus.connected) {
      this.extend();
      return;
    }
    this.#ledger.propose({
      sender: null,
      n: 0,
      operation: ({ settings }) => {
        const isStillAway = settings.presenter?.viewer === absent && !this.#audience.has(absent);
        return { changes: isStillAway ? [{ type: 'settings', fields: { presenter: null } }] : [] };
      },
      settle: (failure) => failure && this.extend(),
    });
  }
}

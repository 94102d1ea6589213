import { isEditor, type Role } from '#shared/room/document';
import type { Ledger } from './ledger.ts';
import type { Audience } from './presence/audience.ts';
import type { Services } from './services.ts';

/** Ends a presentation once its presenter has lost their role, or been away for longer than a reload takes. */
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
    const absent = presenter && !this.#mayPresent(presenter) ? presenter : undefined;
    if (absent === this.#absent) return;
    this.close();
    this.#absent = absent;
    if (absent)
      this.#timer = setTimeout(() => this.#free(absent), this.#services.limits.presenterGrace).unref();
  }

  /** Ends it at once, unless the presenter is here by a link other than these. */
  afterReplacing(roles: readonly Role[]): Promise<void> {
    return this.#endIf((presenter) => !this.#mayPresent(presenter, roles));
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
    this.#endIf((presenter) => presenter === absent && !this.#mayPresent(absent)).catch(() => this.extend());
  }

  /** Someone who is back with only a view or comment link is as good as away. */
  #mayPresent(viewer: string, replaced: readonly Role[] = []): boolean {
    const role = this.#audience.roleOf(viewer) ?? 'view';
    return isEditor(role) && !replaced.includes(role);
  }

  #endIf(isOver: (presenter: string) => boolean): Promise<void> {
    return this.#ledger.commit(({ settings: { presenter } }) => ({
      changes:
        presenter && isOver(presenter.viewer) ? [{ type: 'settings', fields: { presenter: null } }] : [],
    }));
  }
}

import { computed, type ReadonlySignal, signal } from '@preact/signals';
import { openQuestion } from '#shared/room/answers';
import { isComment } from '#shared/room/comments';
import { type Change, isAtLeast, isEditor } from '#shared/room/document';
import type { Mirror } from './mirror.ts';
import { overridesPicture } from './private-changes.ts';

export type Recipients = 'everyone' | 'me';

/** The page's one switch between changes for everyone and for just this viewer. */
export interface AudienceChoice {
  canEdit: ReadonlySignal<boolean>;
  /** Whether this viewer's notes, replies and measurements can reach the room. */
  canComment: ReadonlySignal<boolean>;

  presenting: ReadonlySignal<boolean>;
  /** Always `me` with a view or comment link, and `everyone` while presenting. */
  audience: ReadonlySignal<Recipients>;
  chooseAudience(audience: Recipients): void;
  /** Who gets these changes, when they are `wanted` for the switch's audience or for another. */
  audienceFor(changes: readonly Change[], wanted?: Recipients): Recipients;
}

const isHighlight = (change: Change): boolean =>
  change.type === 'put' && change.collection === 'selections' && change.value.effect === 'highlight';

export function createAudienceChoice({ self, shared }: Mirror): AudienceChoice {
  const chosen = signal<Recipients>('everyone');
  const canEdit = computed(() => isEditor(self.value.role));
  const canComment = computed(() => isAtLeast(self.value.role, 'comment'));
  const presenting = computed(
    () => canEdit.value && shared.value.settings.presenter?.viewer === self.value.id,
  );
  const audience = computed(() => (!canEdit.value ? 'me' : presenting.value ? 'everyone' : chosen.value));

  return {
    canEdit,
    canComment,
    presenting,
    audience,
    chooseAudience(wanted) {
      if (!presenting.peek()) chosen.value = wanted;
    },
    audienceFor(changes, wanted = audience.peek()) {
      if (!canEdit.peek()) return canComment.peek() && changes.every(isComment) ? 'everyone' : 'me';
      if (presenting.peek()) return changes.some(overridesPicture) ? 'everyone' : wanted;
      // The keyboard's way to a ball leads through a selection, which would give the answer away.
      const asker = openQuestion(shared.peek())?.author.viewer;
      return asker && asker !== self.peek().id && changes.some(isHighlight) ? 'me' : wanted;
    },
  };
}

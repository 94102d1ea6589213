import { useComputed } from '@preact/signals';
import { ChevronLeft, ChevronRight, GalleryHorizontalEnd, Pause, Play, X } from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import type { Workspace } from '../../state/workspace.ts';
import { Button } from '../../widgets/button.tsx';
import { countOf } from '../../widgets/counts.ts';
import { askingOf } from '../ask/asking.ts';
import type { ToolProps } from '../common/per-workspace.ts';
import { isPlaybackChange } from '../time/player.ts';
import { isLookChange } from './look.ts';
import { viewingOf } from './viewing.ts';

/** Takes up each view that the presenter opens. Its camera comes by following, and the rest with the document. */
function usePresentedView(workspace: Workspace): string | undefined {
  const { opened, stopTour } = viewingOf(workspace);
  const presented = useComputed(() => workspace.document.value.settings.presenter?.view).value;
  useEffect(() => {
    if (!presented) return;
    opened.value = presented;
    if (workspace.presenting.value) return;
    stopTour();
    if (workspace.client.leader) {
      workspace.dropPrivate((change) => isLookChange(change) || isPlaybackChange(change), {
        undoable: false,
      });
    }
    return () => {
      if (opened.value === presented) opened.value = null;
    };
  }, [presented]);
  return presented;
}

/** Tells someone who comes back alone, with the panel closed, that the room has views to go through. */
export function ViewsButton({ workspace }: ToolProps): VNode | null {
  const { views, place, openAt, close } = viewingOf(workspace);
  const isLed = workspace.document.value.settings.presenter && !workspace.presenting.value;
  if (views.value.length === 0 || isLed) return null;
  const isOpen = place.value >= 0;
  return (
    <Button
      label={countOf(views.value.length, 'view')}
      title="Go through the saved views"
      icon={GalleryHorizontalEnd}
      pressed={isOpen}
      onClick={isOpen ? close : () => openAt(0)}
    />
  );
}

export function Caption({ workspace }: ToolProps): VNode | null {
  const presented = usePresentedView(workspace);
  const { views, place, touring, openAt, startTour, stopTour, close } = viewingOf(workspace);
  const view = views.value[place.value];
  // One card at a time leaves a phone enough of the picture to answer on.
  if (!view || askingOf(workspace).onShow.value) return null;
  const count = views.value.length;
  const steers = count > 1 && (workspace.presenting.value || view.id !== presented);
  return (
    <section class="card caption" aria-label="Caption">
      <div class="row">
        <strong class="grow clip">{view.name}</strong>
        {steers && (
          <>
            <Button
              label="Previous view"
              icon={ChevronLeft}
              iconOnly
              shortcut="Page Up"
              disabled={place.value === 0}
              onClick={() => openAt(place.value - 1)}
            />
            <span class="muted small numeric">
              {place.value + 1} / {count}
            </span>
            <Button
              label="Next view"
              icon={ChevronRight}
              iconOnly
              shortcut="Page Down"
              disabled={place.value === count - 1}
              onClick={() => openAt(place.value + 1)}
            />
            <Button
              label={touring.value ? 'Pause tour' : 'Continue tour'}
              icon={touring.value ? Pause : Play}
              iconOnly
              onClick={touring.value ? stopTour : startTour}
            />
          </>
        )}
        <Button label="Close caption" icon={X} iconOnly onClick={close} />
      </div>
      <p class="prose" role="status" tabIndex={view.caption ? 0 : undefined}>
        {view.caption}
      </p>
    </section>
  );
}

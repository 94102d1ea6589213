import { ChevronLeft, ChevronRight, GalleryHorizontalEnd, Pause, Play, X } from 'lucide-preact';
import type { VNode } from 'preact';
import { Button } from '../../widgets/button.tsx';
import { countOf } from '../../widgets/counts.ts';
import { askingOf } from '../ask/asking.ts';
import type { ToolProps } from '../common/per-workspace.ts';
import { viewingOf } from './viewing.ts';

/** Tells someone who comes back alone, with the panel closed, that the room has views to go through. */
export function ViewsButton({ workspace }: ToolProps): VNode | null {
  const { views, opened, openAt, close } = viewingOf(workspace);
  const isLed = workspace.document.value.settings.presenter && !workspace.presenting.value;
  if (views.value.length === 0 || isLed) return null;
  const isOpen = views.value.some(({ id }) => id === opened.value);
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
  const { views, opened, steering, place, touring, openAt, startTour, stopTour, close } =
    viewingOf(workspace);
  const view = views.value.find(({ id }) => id === opened.value);
  // One card at a time leaves a phone enough of the picture to answer on.
  if (!view || askingOf(workspace).onShow.value) return null;
  const count = views.value.length;
  const steers = count > 1 && steering.value;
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

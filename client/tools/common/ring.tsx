import type { VNode } from 'preact';
import type { BallRef } from '#shared/room/records';
import { track } from './balls.ts';
import type { ToolProps } from './per-workspace.ts';
import { onScreen, pictureOf, placed } from './picture.ts';

/** Marks a ball in this viewer's colour. */
export function Ring({ workspace, ball, text }: ToolProps & { ball: BallRef; text?: string }): VNode | null {
  const place = track(workspace, ball);
  const spot = typeof place === 'object' && onScreen(pictureOf(workspace).view.value, place.world);
  if (!spot) return null;
  return (
    <div class="mark ring" style={{ ...placed(spot), '--colour': workspace.author.value.colour }}>
      {text && <span class="ring-text">{text}</span>}
    </div>
  );
}

import type { Label } from '../scene/scene.ts';

type PlacedLabel = Pick<Label, 'kind' | 'text'> & { x: number; y: number };

/** Text keeps its size as a plot shrinks, so a title that would cover a tick's label moves a line away from it. */
export function withTitlesClear<Placed extends PlacedLabel>(
  labels: readonly Placed[],
  widthOf: (text: string) => number,
  lineHeight: number,
): Placed[] {
  return labels.map((title) => {
    if (title.kind !== 'axis') return title;
    const tick = labels.find(
      ({ kind, text, x, y }) =>
        kind === 'tick' &&
        Math.abs(x - title.x) < (widthOf(text) + widthOf(title.text)) / 2 &&
        Math.abs(y - title.y) < lineHeight,
    );
    return tick ? { ...title, y: tick.y + (title.y < tick.y ? -lineHeight : lineHeight) } : title;
  });
}

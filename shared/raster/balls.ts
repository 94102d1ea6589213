import { pixelsPerUnit, type View } from '../projection/view.ts';
import { closenessAt, type DepthBuffer, FLAT } from './depth-buffer.ts';
import { firstAbove, Outline } from './outline.ts';
import type { EyeBall } from './runs.ts';
import type { Sizes } from './sizing.ts';
import type { Stage } from './stage.ts';

/** Whether a ball is small enough to be drawn as a flat disc. */
export function isFlat(ball: EyeBall, view: View, sizes: Sizes): boolean {
  return ball.z - ball.radius > view.nearest && ball.radius * pixelsPerUnit(view, ball.z) < sizes.flatRadius;
}

export function drawDisc(ball: EyeBall, number: number, { view, sizes, buffer }: Stage): void {
  const scale = pixelsPerUnit(view, ball.z);
  const x = view.centreX - 0.5 + ball.x * scale;
  const y = view.centreY - 0.5 + ball.y * scale;
  const radius = Math.max(ball.radius * scale, sizes.leastRadius);
  const closeness = closenessAt(view, ball.z - ball.radius);
  const left = firstAbove(x - radius, buffer.left, buffer.right);
  const right = firstAbove(x + radius, buffer.left, buffer.right);
  const bottom = firstAbove(y + radius, buffer.top, buffer.bottom);
  for (let row = firstAbove(y - radius, buffer.top, buffer.bottom); row < bottom; row++) {
    const room = radius * radius - (row - y) * (row - y);
    for (let column = left; column < right; column++) {
      if ((column - x) * (column - x) < room)
        buffer.offer(buffer.origin + row * buffer.width + column, closeness, 2 * number + FLAT);
    }
  }
}

const outline = new Outline();

export function drawSphere(ball: EyeBall, number: number, view: View, buffer: DepthBuffer): void {
  outline.trace(ball, view, buffer);
  for (let row = outline.top; row < outline.bottom; row++) {
    outline.chooseRow(row, buffer);
    const start = buffer.origin + row * buffer.width;
    for (let column = outline.left; column < outline.right; column++) {
      buffer.offer(start + column, outline.closenessAt(column), 2 * number);
    }
  }
}

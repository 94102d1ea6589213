interface Spot {
  x: number;
  y: number;
  /** In place of the width that all get. */
  ownWidth?: number;
}

export interface LabelSpace {
  /** The pixels that one label needs to itself. */
  width: number;
  height: number;
  limit: number;
}

/**
 * Picks the labels that fit on the picture without overlapping. Earlier ones win, and each counts the
 * later ones that it stands for.
 */
export function declutter<Label extends Spot>(
  labels: readonly Label[],
  { width, height, limit }: LabelSpace,
): (Label & { covered: number })[] {
  const shown: (Label & { covered: number })[] = [];
  for (const label of labels) {
    const over = shown.find(
      ({ x, y, ownWidth = width }) =>
        Math.abs(x - label.x) < (ownWidth + (label.ownWidth ?? width)) / 2 && Math.abs(y - label.y) < height,
    );
    if (over) over.covered++;
    else if (shown.length < limit) shown.push({ ...label, covered: 0 });
  }
  return shown;
}

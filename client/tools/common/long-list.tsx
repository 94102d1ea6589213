import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Button } from '../../widgets/button.tsx';

interface LongListProps {
  count: number;
  row(index: number): VNode;
  /** How many rows show at first. */
  page?: number;
}

/** A list that puts its rows in the document only as they are asked for. */
export function LongList({ count, row, page = 25 }: LongListProps): VNode | null {
  const [shown, setShown] = useState(page);
  if (count === 0) return null;
  return (
    <>
      <ul class="entries">{Array.from({ length: Math.min(shown, count) }, (_, index) => row(index))}</ul>
      {count > shown && <Button label="Show more" kind="outline" onClick={() => setShown(shown * 2)} />}
    </>
  );
}

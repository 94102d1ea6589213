import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { messageOf } from '../../state/messages.ts';
import type { OpenRoom } from '../../state/open-room.ts';
import type { PictureChoices } from './take-picture.ts';

/** The picture that these choices give. The last one stays while the next is drawn. */
export function PicturePreview({ room, choices }: { room: OpenRoom; choices: PictureChoices }): VNode {
  const [shown, setShown] = useState<{ url?: string; problem?: string; of?: string }>({});
  const wanted = JSON.stringify({ ...choices, format: 'png' });
  useEffect(() => {
    const outdated = new AbortController();
    const { signal } = outdated;
    import('./take-picture.ts')
      .then(({ previewPicture }) => previewPicture(room, choices, signal))
      .then(
        (picture) => signal.aborted || setShown({ url: URL.createObjectURL(picture), of: wanted }),
        (error) => signal.aborted || setShown({ problem: messageOf(error), of: wanted }),
      );
    return () => outdated.abort();
  }, [wanted]);
  useEffect(() => () => shown.url && URL.revokeObjectURL(shown.url), [shown.url]);
  return (
    <div class="picture-preview" aria-busy={shown.of !== wanted}>
      {shown.url ? (
        <img src={shown.url} alt="Preview" />
      ) : (
        <p class="muted small">{shown.problem ?? 'Drawing a preview…'}</p>
      )}
    </div>
  );
}

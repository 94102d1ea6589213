import { useSignal } from '@preact/signals';
import { ArrowDown, ArrowUp, Camera, Link, Pause, Pencil, Play, Plus, Trash2 } from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { SavedView } from '#shared/room/records';
import { Button } from '../../widgets/button.tsx';
import { CopyButton } from '../../widgets/copy.tsx';
import { TextInput } from '../../widgets/fields.tsx';
import { isComposing } from '../../widgets/keys.ts';
import { Section } from '../../widgets/section.tsx';
import type { ToolProps } from '../common/per-workspace.ts';
import type { Entry } from '../common/records.ts';
import { viewingOf } from './viewing.ts';

function ViewEditor({
  workspace,
  view,
  index,
}: ToolProps & { view: Entry<SavedView>; index: number }): VNode {
  const { views, amend, retake, move, remove } = viewingOf(workspace);
  const draft = useSignal<string | null>(null);
  const { id } = view;
  const saveCaption = (): void => {
    if (draft.value !== null && id in workspace.shared.value.views)
      amend(id, { caption: draft.value.trim() });
    draft.value = null;
  };
  // A phone's sheet can close while the field still has the focus.
  useEffect(() => saveCaption, []);

  return (
    <div class="stack view-editor">
      <TextInput
        label="View name"
        value={view.name}
        maxLength={256}
        onChange={(name) => name.trim() && amend(id, { name: name.trim() })}
      />
      <textarea
        class="input"
        aria-label="View caption"
        placeholder="Caption"
        rows={2}
        maxLength={4000}
        value={draft.value ?? view.caption}
        onInput={(event) => {
          draft.value = event.currentTarget.value;
        }}
        onBlur={saveCaption}
        onKeyDown={(event) => {
          if (event.key !== 'Escape' || isComposing(event)) return;
          draft.value = null;
          event.currentTarget.blur();
        }}
      />
      <div class="row">
        <Button
          label="Retake"
          icon={Camera}
          kind="outline"
          title="Replace its camera, frame and style with those on show"
          onClick={() => retake(id)}
        />
        <span class="grow" />
        <Button
          label="Move up"
          icon={ArrowUp}
          iconOnly
          disabled={index === 0}
          onClick={() => move(index, index - 1)}
        />
        <Button
          label="Move down"
          icon={ArrowDown}
          iconOnly
          disabled={index === views.value.length - 1}
          onClick={() => move(index, index + 1)}
        />
        <Button label="Delete view" icon={Trash2} iconOnly kind="danger" onClick={() => remove(id)} />
      </div>
    </div>
  );
}

export function ViewsPanel({ workspace }: ToolProps): VNode {
  const { views, opened, touring, open, save, startTour, stopTour } = viewingOf(workspace);
  const [editing, setEditing] = useState<string | null>(null);
  const canEdit = workspace.canEdit.value;
  return (
    <Section title="Views">
      {views.value.length === 0 && (
        <p class="muted">
          {canEdit
            ? 'A view keeps the camera, frame and style, with a caption.'
            : 'Nobody has saved a view yet.'}
        </p>
      )}
      {views.value.length > 0 && (
        <ol class="entries">
          {views.value.map((view, index) => (
            <li key={view.id}>
              <div class="entry">
                <button
                  type="button"
                  class="entry-main"
                  aria-current={view.id === opened.value}
                  onClick={() => open(view.id)}
                >
                  <span class="row">
                    {index < 9 && <kbd class="numeric">{index + 1}</kbd>}
                    <strong class="clip">{view.name}</strong>
                  </span>
                  {view.caption && editing !== view.id && (
                    <span class="muted small prose excerpt">{view.caption}</span>
                  )}
                </button>
                <CopyButton
                  label={`Copy a link to ${view.name}`}
                  icon={Link}
                  iconOnly
                  text={() => workspace.linkTo({ view: view.id })}
                />
                {canEdit && (
                  <Button
                    label={`Edit ${view.name}`}
                    icon={Pencil}
                    iconOnly
                    pressed={editing === view.id}
                    onClick={() => setEditing(editing === view.id ? null : view.id)}
                  />
                )}
              </div>
              {editing === view.id && <ViewEditor workspace={workspace} view={view} index={index} />}
            </li>
          ))}
        </ol>
      )}
      <div class="row wrap">
        {canEdit && (
          <Button label="Save this view" icon={Plus} kind="primary" onClick={() => setEditing(save())} />
        )}
        {views.value.length > 1 && (
          <Button
            label={touring.value ? 'Stop tour' : 'Play tour'}
            icon={touring.value ? Pause : Play}
            kind="outline"
            onClick={touring.value ? stopTour : startTour}
          />
        )}
      </div>
      {canEdit && views.value.length > 0 && (
        <p class="muted small">
          {workspace.presenting.value
            ? 'A view that you open shows for everyone.'
            : 'A view opens for just you, unless you are presenting.'}
        </p>
      )}
    </Section>
  );
}

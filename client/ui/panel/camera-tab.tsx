import { Flag, Focus } from 'lucide-preact';
import type { VNode } from 'preact';
import { boxSize } from '#shared/projection/box';
import type { ViewCamera } from '#shared/projection/camera';
import { length, mapAxes } from '#shared/projection/vector';
import type { Settings } from '#shared/room/records';
import { isFlatRoom } from '../../state/layout.ts';
import type { OpenRoom } from '../../state/open-room.ts';
import { Button } from '../../widgets/button.tsx';
import { Checkbox, Field, NumberInput, Segments, Slider } from '../../widgets/fields.tsx';
import { Fold, Section } from '../../widgets/section.tsx';
import { DEGREE } from './motion.ts';
import { NumberSlider } from './number-slider.tsx';

const HANDLINGS = [
  ['trackball', 'Trackball'],
  ['turntable', 'Turntable'],
  ['fly', 'Fly'],
] as const;
const SHADINGS = [
  ['occlusion', 'Soft'],
  ['edges', 'Edges'],
  ['plain', 'Plain'],
] as const;
const UP_AXES = [
  ['z', 'Z'],
  ['y', 'Y'],
  ['-y', '−Y'],
] as const;
const ANGLES = [
  ['pan', 'Pan (°)', 180],
  ['pitch', 'Pitch (°)', 90],
  ['tilt', 'Tilt (°)', 180],
] as const;

/** Half the width of the data. */
function reachOf({ scene, camera }: OpenRoom): number {
  return length(boxSize(scene.drawable.bounds)) / 2 || camera.value.focalLength;
}

function LensFields({ room }: { room: OpenRoom }): VNode {
  const { adjust } = room.viewpoint;
  const [camera, reach] = [room.camera.value, reachOf(room)];
  const cutAway = (share: number): void => adjust({ near: share <= -1 ? null : share * reach });
  return (
    <>
      <Field label="Cut away">
        <Slider
          label="Cut away"
          min={-1}
          max={1}
          value={camera.near === null ? -1 : camera.near / reach}
          onDrag={cutAway}
          onChange={cutAway}
        />
      </Field>
      <Checkbox
        label="Orthographic"
        value={camera.orthographic}
        onChange={(orthographic) => adjust({ orthographic })}
      />
    </>
  );
}

function CameraNumbers({ room }: { room: OpenRoom }): VNode {
  const { adjust } = room.viewpoint;
  const camera = room.camera.value;
  const reach = reachOf(room);
  const live = (
    fields: (value: number) => Partial<ViewCamera>,
  ): Record<'onDrag' | 'onChange', (value: number) => void> => ({
    onDrag: (value) => adjust(fields(value)),
    onChange: (value) => adjust(fields(value)),
  });
  return (
    <>
      <div class="columns">
        {['X', 'Y', 'Z'].map((name, axis) => (
          <div key={name}>
            <span class="muted small">Position {name}</span>
            <NumberInput
              label={`Position ${name}`}
              value={camera.position[axis]}
              span={reach}
              onChange={(value) =>
                adjust({ position: mapAxes((own) => (own === axis ? value : camera.position[own])) })
              }
            />
          </div>
        ))}
      </div>
      {ANGLES.map(([angle, label, limit]) => (
        <NumberSlider
          key={angle}
          label={label}
          value={Math.round((camera[angle] / DEGREE) * 100) / 100}
          min={-limit}
          max={limit}
          {...live((degrees) => ({ [angle]: (degrees % 360) * DEGREE }))}
        />
      ))}
      <Field label="Focal length">
        <NumberInput
          label="Focal length"
          value={camera.focalLength}
          positive
          onChange={(focalLength) => adjust({ focalLength })}
        />
      </Field>
      <NumberSlider
        label="Field of view"
        value={camera.fov / DEGREE}
        min={5}
        max={120}
        {...live((degrees) => ({ fov: Math.max(1, Math.min(170, degrees)) * DEGREE }))}
      />
    </>
  );
}

function SceneFields({ room }: { room: OpenRoom }): VNode {
  const { settings } = room.document.value;
  void room.sceneVersion.value;
  const set = (fields: Partial<Settings>): void => room.change([{ type: 'settings', fields }]);
  return (
    <>
      <Field label="Shading">
        <Segments
          label="Shading"
          value={settings.shading ?? room.scene.drawable.look.shading}
          options={SHADINGS}
          onChange={(shading) => set({ shading })}
        />
      </Field>
      <Field label="Up axis">
        <Segments
          label="Up axis"
          value={room.shown.up.value}
          options={UP_AXES}
          onChange={(up) => set({ up })}
        />
      </Field>
    </>
  );
}

export function CameraTab({ room }: { room: OpenRoom }): VNode {
  const { viewpoint } = room;
  const startHere = (): void => {
    const navigation = viewpoint.handling.value === 'fly' ? 'fly' : 'orbit';
    room.change([{ type: 'settings', fields: { camera: viewpoint.easing.goal, navigation } }], {
      audience: 'everyone',
    });
    room.say('Everyone who joins now starts with this camera.');
  };
  return (
    <>
      <Section title="Camera">
        <Segments
          label="How a drag turns the camera"
          value={viewpoint.handling.value}
          options={
            isFlatRoom(room.shown.layers.value)
              ? [['flat', 'Flat'] as const, ...HANDLINGS.slice(0, 2)]
              : HANDLINGS
          }
          onChange={(handling) => {
            viewpoint.chosenHandling.value = handling;
          }}
        />
        <LensFields room={room} />
        <Button label="Fit" shortcut="F" icon={Focus} kind="outline" onClick={viewpoint.fit} />
      </Section>
      <Section title="Scene">
        <SceneFields room={room} />
        {room.canEdit.value && (
          <Button label="Start new viewers here" icon={Flag} kind="outline" onClick={startHere} />
        )}
      </Section>
      <Fold title="Position and angles">
        <CameraNumbers room={room} />
      </Fold>
    </>
  );
}

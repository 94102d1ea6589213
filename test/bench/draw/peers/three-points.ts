import {
  BufferAttribute,
  BufferGeometry,
  LinearSRGBColorSpace,
  PerspectiveCamera,
  Points,
  PointsMaterial,
  Scene,
  WebGLRenderer,
} from 'three';
import type { Contender } from '../contender.ts';
import { type BenchScene, interleave, poseOf, VIEWPORT } from '../scenes.ts';
import { finishDrawing } from './finish.ts';

/** three.js `Points` as flat discs, with all that it need not do turned off. */
export function threePoints(scene: BenchScene): Contender {
  const renderer = new WebGLRenderer({ antialias: false, powerPreference: 'high-performance' });
  renderer.setSize(VIEWPORT.width, VIEWPORT.height);
  renderer.outputColorSpace = LinearSRGBColorSpace;
  const geometry = new BufferGeometry();
  geometry.setAttribute('position', new BufferAttribute(interleave(scene), 3));
  geometry.setAttribute('color', new BufferAttribute(new Uint8Array(scene.colours.buffer), 4, true));
  const material = new PointsMaterial({ vertexColors: true });
  // Cutting the disc out in the shader is quicker than a sprite texture with an alpha test.
  material.onBeforeCompile = (shader) => {
    shader.fragmentShader = shader.fragmentShader.replace(
      '#include <map_particle_fragment>',
      'vec2 fromMiddle = gl_PointCoord - 0.5; if (dot(fromMiddle, fromMiddle) > 0.25) discard;',
    );
  };
  const points = new Points(geometry, material);
  points.frustumCulled = false;
  const world = new Scene().add(points);
  const lens = new PerspectiveCamera(40, VIEWPORT.width / VIEWPORT.height);
  const context = renderer.getContext();
  return {
    canvas: renderer.domElement,
    draw(camera) {
      material.size = (2 * scene.radius) / Math.tan(camera.fov / 2);
      lens.near = camera.focalLength / 1000;
      lens.far = scene.distance * 3;
      const pose = poseOf(camera, scene.up);
      lens.position.fromArray(pose.eye);
      lens.up.fromArray(pose.up);
      lens.lookAt(...camera.position);
      lens.updateProjectionMatrix();
      renderer.render(world, lens);
      finishDrawing(context);
    },
    dispose() {
      geometry.dispose();
      renderer.dispose();
      renderer.forceContextLoss();
    },
  };
}

import {
  BufferAttribute,
  BufferGeometry,
  PerspectiveCamera,
  Points,
  Scene,
  ShaderMaterial,
  WebGLRenderer,
} from 'three';
import type { Contender } from '../contender.ts';
import { type BenchScene, interleave, poseOf, VIEWPORT } from '../scenes.ts';
import { finishDrawing } from './finish.ts';

/** three.js `Points` as flat discs of one colour, in the file's order, with all that it need not do turned off. */
export function threePoints(scene: BenchScene): Contender {
  const renderer = new WebGLRenderer({ antialias: false, powerPreference: 'high-performance' });
  renderer.setSize(VIEWPORT.width, VIEWPORT.height);
  const geometry = new BufferGeometry();
  geometry.setAttribute('position', new BufferAttribute(interleave(scene), 3));
  const material = new ShaderMaterial({
    uniforms: { size: { value: 0 } },
    vertexShader: `
      uniform float size;
      void main() {
        gl_Position = projectionMatrix * (modelViewMatrix * vec4(position, 1.0));
        gl_PointSize = size / gl_Position.w;
      }`,
    fragmentShader: `
      void main() {
        vec2 fromMiddle = gl_PointCoord - 0.5;
        if (dot(fromMiddle, fromMiddle) > 0.25) discard;
        gl_FragColor = vec4(1.0);
      }`,
  });
  const points = new Points(geometry, material);
  points.frustumCulled = false;
  const world = new Scene().add(points);
  const lens = new PerspectiveCamera(40, VIEWPORT.width / VIEWPORT.height);
  const context = renderer.getContext();
  return {
    canvas: renderer.domElement,
    draw(camera) {
      material.uniforms.size.value = (scene.radius * VIEWPORT.height) / Math.tan(camera.fov / 2);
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

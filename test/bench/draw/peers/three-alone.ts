// All that a page needs of three.js to draw points, with no controls, loader, network or interface.
export {
  BufferAttribute,
  BufferGeometry,
  PerspectiveCamera,
  Points,
  PointsMaterial,
  Scene,
  WebGLRenderer,
} from 'three';

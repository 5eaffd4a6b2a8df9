// The 3D view: skeletons, skins, and the boxes of shapes.
import {
  Box3,
  BufferAttribute,
  BufferGeometry,
  DirectionalLight,
  DoubleSide,
  GridHelper,
  HemisphereLight,
  LineBasicMaterial,
  LineSegments,
  Mesh,
  MeshLambertMaterial,
  type Object3D,
  PerspectiveCamera,
  Points,
  PointsMaterial,
  Scene,
  Vector3,
  WebGLRenderer,
} from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import type { Data } from "./data";
import { byId, html, onResize } from "./dom";
import { Part } from "./poses";
import type { State } from "./state";

type Shape = "dots" | "lines" | "triangles";

/** More would hide each other, and take long to blend. */
const mostFilledBoxes = 100;
/** Without a graphics card, smoothing the edges of more takes seconds. */
const mostSmoothedParts = 1000;

/** Many parts in one draw call. */
class Layer {
  private readonly positions: BufferAttribute;
  private readonly geometry = new BufferGeometry();
  readonly object: Object3D;

  constructor(
    private readonly parts: Part[],
    private readonly shape: Shape,
    {
      color,
      opacity = 1,
      size = 1,
      isOnTop = false,
    }: { color: string; opacity?: number; size?: number; isOnTop?: boolean },
  ) {
    const count = parts.reduce((sum, part) => sum + part[shape].length, 0);
    this.positions = new BufferAttribute(new Float32Array(3 * count), 3);
    this.geometry.setAttribute("position", this.positions);
    const look = { color, opacity, transparent: true, depthWrite: opacity === 1, depthTest: !isOnTop };
    if (shape === "dots")
      this.object = new Points(this.geometry, new PointsMaterial({ ...look, size, sizeAttenuation: false }));
    else if (shape === "lines") this.object = new LineSegments(this.geometry, new LineBasicMaterial(look));
    else
      this.object = new Mesh(
        this.geometry,
        new MeshLambertMaterial({ ...look, flatShading: true, side: DoubleSide, forceSinglePass: true }),
      );
    this.object.frustumCulled = false;
    this.object.renderOrder = isOnTop ? 2 : opacity < 1 ? 1 : 0;
    this.object.visible = count > 0;
  }

  pose(frame: number): void {
    let count = 0;
    for (const part of this.parts) {
      const indices = part[this.shape];
      const points = indices.length > 0 ? part.pointsAt(frame) : [];
      if (points.length === 0) continue;
      for (const i of indices)
        this.positions.setXYZ(count++, points[3 * i] ?? 0, points[3 * i + 1] ?? 0, points[3 * i + 2] ?? 0);
    }
    this.positions.needsUpdate = true;
    this.geometry.setDrawRange(0, count);
  }
}

function layersOf(parts: Part[]): Layer[] {
  const all = (kind: Part["kind"]) => parts.filter((part) => part.kind === kind);
  const moving = all("box").filter((part) => part.moves);
  return [
    new Layer(
      all("box").filter((part) => !part.moves),
      "lines",
      { color: "#9aa4b2", opacity: 0.7 },
    ),
    new Layer(moving, "lines", { color: "#2563eb" }),
    new Layer(moving.length <= mostFilledBoxes ? moving : [], "triangles", {
      color: "#6d9cf5",
      opacity: 0.25,
    }),
    new Layer(all("skin"), "triangles", { color: "#b4c6dd" }),
    new Layer(all("skin"), "dots", { color: "#7c93b3", size: 2 }),
    new Layer(all("skeleton"), "lines", { color: "#c2410c", isOnTop: true }),
    new Layer(all("skeleton"), "dots", { color: "#c2410c", size: 3, isOnTop: true }),
    new Layer(all("point"), "dots", { color: "#2563eb", size: 7 }),
  ];
}

function boundsOf(poses: Float32Array[]): Box3 {
  const box = new Box3();
  return poses.reduce((bounds, pose) => bounds.union(box.setFromArray(pose)), new Box3());
}

const radiusOf = (bounds: Box3) => bounds.getSize(new Vector3()).length() / 2;

/** What the camera looks at: moving humanoids, or else whatever moves, or else everything. */
function framingOf(parts: Part[], lastFrame: number) {
  const moving = parts.filter((part) => part.moves);
  const bodies = moving.filter((part) => part.kind === "skeleton" || part.kind === "skin");
  const whole = boundsOf(
    ([bodies, moving].find((it) => it.length > 0) ?? parts).map((part) => part.coordinates),
  );
  const bodiesAt = (frame: number) => boundsOf(bodies.map((part) => part.pointsAt(frame)));
  const size = Math.max(...[0, 0.25, 0.5, 0.75, 1].map((part) => radiusOf(bodiesAt(part * lastFrame))));
  // One that goes far would be a speck in a view of its whole way.
  const follows = size > 0 && radiusOf(whole) > 2.5 * size;
  return {
    whole,
    radius: (follows ? 1.3 * size : radiusOf(whole)) || 1,
    centreAt: (frame: number) => (follows ? bodiesAt(frame) : whole).getCenter(new Vector3()),
  };
}

function floorUnder(bounds: Box3): Object3D {
  const radius = radiusOf(bounds) || 1;
  const floor = new GridHelper(2 * radius, 10, "#dfe3e9", "#dfe3e9");
  bounds.getCenter(floor.position).setY(bounds.min.y - radius / 1000);
  return floor;
}

export function addMotion(state: State, motion: Data["motion"]): void {
  const holder = byId("motion");
  const canvas = html("canvas", "");
  const antialias = motion.parts.length <= mostSmoothedParts;
  const context = motion.parts.length > 0 ? canvas.getContext("webgl2", { antialias }) : null;
  if (!context) {
    holder.append(
      html(
        "p",
        "hint",
        motion.parts.length > 0
          ? "The 3D view needs WebGL 2."
          : "The scene has no shape or skeleton to show.",
      ),
    );
    return;
  }
  holder.append(canvas);
  const renderer = new WebGLRenderer({ canvas, context });
  renderer.setClearColor("white");
  renderer.setPixelRatio(devicePixelRatio);

  const parts = motion.parts.map((part) => new Part(part, motion.stride));
  const layers = layersOf(parts);
  const { whole, radius, centreAt } = framingOf(parts, state.run.lastFrame);
  let centre = centreAt(0);
  const camera = new PerspectiveCamera(30, 1, radius / 100, radius * 200);
  const controls = new OrbitControls(camera, canvas);
  controls.target.copy(centre);
  camera.position
    .set(0.4, 0.25, 1)
    .setLength(3.2 * radius)
    .add(controls.target);
  controls.update();
  const lamp = new DirectionalLight("white", 1.6);
  lamp.position.set(1, 2, 3);
  const scene = new Scene().add(
    lamp,
    new HemisphereLight("white", "#8892a0", 1.5),
    floorUnder(whole),
    ...layers.map((it) => it.object),
  );

  let isDue = false;
  const redraw = () => {
    if (isDue) return;
    isDue = true;
    requestAnimationFrame(() => {
      isDue = false;
      for (const layer of layers) layer.pose(state.frame.value);
      const before = centre;
      centre = centreAt(state.frame.value);
      for (const point of [camera.position, controls.target]) point.add(centre).sub(before);
      renderer.render(scene, camera);
      canvas.dataset.frame = String(state.frame.value);
    });
  };
  onResize(holder, () => {
    renderer.setSize(holder.clientWidth, holder.clientHeight);
    camera.aspect = holder.clientWidth / holder.clientHeight;
    camera.zoom = Math.min(camera.aspect, 1);
    camera.updateProjectionMatrix();
    redraw();
  });
  controls.addEventListener("change", redraw);
  state.frame.watch(redraw);
}

// Draws the model that model_viewer.cpp stores beside this script. It keeps its own depth buffer on a plain
// canvas, so it works the same with no WebGL, as on a remote desktop.
(() => {
  "use strict";
  const viewer = document.currentScript.parentElement;
  const canvas = viewer.querySelector("canvas");
  const context = canvas.getContext("2d");
  const size = [canvas.width, canvas.height];
  const channels = (hex) => [0, 2, 4].map((at) => parseInt(hex.substr(at, 2), 16));
  const pack = (red, green, blue) => (255 << 24) | (blue << 16) | (green << 8) | red;
  const bands = viewer.dataset.bands.split("#").slice(1).map((hex) => pack(...channels(hex)));
  const decode = (text, Type) => new Type(Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0)).buffer);

  function unitNormals(points, triangles) {
    const normals = new Float32Array(points.length);
    for (let n = 0; n < triangles.length; n += 3) {
      const a = 3 * triangles[n], b = 3 * triangles[n + 1], c = 3 * triangles[n + 2];
      for (let axis = 0; axis < 3; ++axis) {
        const u = (axis + 1) % 3, v = (axis + 2) % 3;
        const part = (points[b + u] - points[a + u]) * (points[c + v] - points[a + v]) -
                     (points[b + v] - points[a + v]) * (points[c + u] - points[a + u]);
        normals[a + axis] += part;
        normals[b + axis] += part;
        normals[c + axis] += part;
      }
    }
    for (let n = 0; n < normals.length; n += 3) {
      const length = Math.hypot(normals[n], normals[n + 1], normals[n + 2]) || 1;
      for (let axis = 0; axis < 3; ++axis) normals[n + axis] /= length;
    }
    return normals;
  }

  function readPart({dataset}) {
    const points = Float32Array.from(decode(dataset.points, Uint16Array), (word) => word / 32767.5 - 1);
    const Numbers = points.length > 3 * 65536 ? Uint32Array : Uint16Array;
    const triangles = decode(dataset.triangles, Numbers);
    const [red, green, blue] = channels(dataset.colour.slice(1));
    const tints = Array.from({length: 256}, (_, n) => pack(red * n / 255, green * n / 255, blue * n / 255));
    // A shade is a place in the part's palette: a band of the colour scale, or else a brightness.
    const values = Float32Array.from(decode(dataset.values, Uint16Array), (word) => (word / 21845 - 1) * bands.length);
    return {
      name: dataset.name, colour: dataset.colour, shown: dataset.shown === "1", width: Number(dataset.width),
      points, triangles, segments: decode(dataset.segments, Numbers),
      normals: values.length ? null : unitNormals(points, triangles),
      palette: Int32Array.from(values.length ? bands : tints),
      shades: values.length ? values : new Float32Array(points.length / 3),
      places: new Float32Array(points.length),
    };
  }

  const parts = Array.from(viewer.querySelectorAll("data"), readPart);
  const firstView = () => ({
    azimuth: Number(viewer.dataset.azimuth), elevation: Number(viewer.dataset.elevation),
    zoom: Number(viewer.dataset.zoom), across: 0, down: 0,
  });
  let view = firstView();
  let width = 0, height = 0, pixels, depths;
  const buffers = new Map();

  // Corners are at a, b and c in `at`, as x, y and depth. A pixel whose shade is negative is cut away.
  function triangle(at, a, b, c, shadeA, shadeB, shadeC, palette) {
    const x0 = at[a], y0 = at[a + 1], x1 = at[b] - x0, y1 = at[b + 1] - y0, x2 = at[c] - x0, y2 = at[c + 1] - y0;
    const area = x1 * y2 - x2 * y1;
    if (!area) return;
    const left = Math.max(Math.ceil(x0 + Math.min(0, x1, x2) - 0.5), 0);
    const right = Math.min(x0 + Math.max(0, x1, x2) - 0.5, width - 1);
    const top = Math.max(Math.ceil(y0 + Math.min(0, y1, y2) - 0.5), 0);
    const bottom = Math.min(y0 + Math.max(0, y1, y2) - 0.5, height - 1);
    const z0 = at[a + 2], z1 = at[b + 2] - z0, z2 = at[c + 2] - z0, last = palette.length - 1;
    const secondStep = y2 / area, thirdStep = -y1 / area;
    for (let y = top; y <= bottom; ++y) {
      const dx = left + 0.5 - x0, dy = y + 0.5 - y0;
      let second = (dx * y2 - dy * x2) / area, third = (x1 * dy - y1 * dx) / area;
      for (let x = left, pixel = y * width + left; x <= right; ++x, ++pixel, second += secondStep, third += thirdStep) {
        if (second < -1e-6 || third < -1e-6 || second + third > 1.000001) continue;
        const depth = z0 + second * z1 + third * z2;
        const shade = shadeA + second * (shadeB - shadeA) + third * (shadeC - shadeA);
        if (depth <= depths[pixel] || shade < 0) continue;
        depths[pixel] = depth;
        pixels[pixel] = palette[Math.min(shade | 0, last)];
      }
    }
  }

  function drawPart({points, places, normals, shades, triangles, segments, palette, width: lineWidth}, axes, density) {
    const [right, up, eye] = axes;
    const along = (axis, list, n) => axis[0] * list[n] + axis[1] * list[n + 1] + axis[2] * list[n + 2];
    const light = right.map((part, n) => -0.3 * part + 0.4 * up[n] + 0.866 * eye[n]);
    for (let n = 0; n < points.length; n += 3) {
      places[n] = density * (size[0] / 2 + view.across + view.zoom * along(right, points, n));
      places[n + 1] = density * (size[1] / 2 + view.down - view.zoom * along(up, points, n));
      places[n + 2] = density * view.zoom * along(eye, points, n);
      if (normals) shades[n / 3] = 255 * (0.5 + 0.5 * Math.abs(along(light, normals, n)));
    }
    for (let n = 0; n < triangles.length; n += 3) {
      const a = triangles[n], b = triangles[n + 1], c = triangles[n + 2];
      triangle(places, 3 * a, 3 * b, 3 * c, shades[a], shades[b], shades[c], palette);
    }
    const ribbon = new Float32Array(12);
    for (let n = 0; n < segments.length; n += 2) {
      const from = 3 * segments[n], to = 3 * segments[n + 1];
      const dx = places[to] - places[from], dy = places[to + 1] - places[from + 1];
      const half = density * lineWidth / 2 / Math.hypot(dx, dy);
      for (let corner = 0; corner < 4; ++corner) {
        const end = corner < 2 ? from : to, aside = corner % 2 ? half : -half;
        ribbon[3 * corner] = places[end] - aside * dy;
        ribbon[3 * corner + 1] = places[end + 1] + aside * dx;
        ribbon[3 * corner + 2] = places[end + 2] + 2 * density;
      }
      triangle(ribbon, 0, 3, 9, 255, 255, 255, palette);
      triangle(ribbon, 0, 9, 6, 255, 255, 255, palette);
    }
  }

  function drawAxes([right, up], density) {
    context.setTransform(density, 0, 0, density, 60 * density, (size[1] - 60) * density);
    Object.assign(context, {font: "13px sans-serif", textAlign: "center", fillStyle: "#1f2933", strokeStyle: "#1f2933"});
    context.beginPath();
    ["x", "y", "z"].forEach((name, n) => {
      context.moveTo(0, 0);
      context.lineTo(34 * right[n], -34 * up[n]);
      context.fillText(viewer.dataset[name], 46 * right[n], 4 - 46 * up[n]);
    });
    context.stroke();
  }

  function draw(density) {
    canvas.width = width = density * size[0];
    canvas.height = height = density * size[1];
    if (!buffers.has(density)) buffers.set(density, [new ImageData(width, height), new Float32Array(width * height)]);
    const [image, depthBuffer] = buffers.get(density);
    pixels = new Int32Array(image.data.buffer).fill(-1);
    depths = depthBuffer.fill(-Infinity);
    const [cosA, sinA] = [Math.cos(view.azimuth), Math.sin(view.azimuth)];
    const [cosE, sinE] = [Math.cos(view.elevation), Math.sin(view.elevation)];
    const axes = [[-sinA, cosA, 0], [-sinE * cosA, -sinE * sinA, cosE], [cosE * cosA, cosE * sinA, sinE]];
    for (const part of parts) if (part.shown) drawPart(part, axes, density);
    context.putImageData(image, 0, 0);
    drawAxes(axes, density);
  }

  // Quickly while the view moves, and finely once it rests.
  let frame = 0, rest = 0;
  function change(values = {}) {
    Object.assign(view, values);
    cancelAnimationFrame(frame);
    clearTimeout(rest);
    frame = requestAnimationFrame(() => {
      draw(1);
      rest = setTimeout(() => draw(2), 200);
    });
  }
  const turn = (across, down) => change({
    azimuth: view.azimuth - across / 150,
    elevation: Math.max(-Math.PI / 2, Math.min(Math.PI / 2, view.elevation + down / 150)),
  });
  const magnify = (by) => change({zoom: view.zoom * by, across: view.across * by, down: view.down * by});

  let pointer = null;
  canvas.addEventListener("pointerdown", (event) => {
    pointer = event;
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener("lostpointercapture", () => { pointer = null; });
  canvas.addEventListener("pointermove", (event) => {
    if (!pointer) return;
    const scale = size[0] / canvas.clientWidth;
    const across = scale * (event.clientX - pointer.clientX), down = scale * (event.clientY - pointer.clientY);
    pointer = event;
    if (event.shiftKey || event.buttons > 1) change({across: view.across + across, down: view.down + down});
    else turn(across, down);
  });
  canvas.addEventListener("contextmenu", (event) => { if (pointer) event.preventDefault(); });
  canvas.addEventListener("wheel", (event) => {
    if (document.activeElement !== canvas) return;  // until it is clicked, the wheel scrolls the page
    event.preventDefault();
    magnify(event.deltaY < 0 ? 1.12 : 1 / 1.12);
  }, {passive: false});
  canvas.addEventListener("keydown", (event) => {
    const step = {ArrowLeft: [-15, 0], ArrowRight: [15, 0], ArrowUp: [0, -15], ArrowDown: [0, 15]}[event.key];
    if (!step) return;
    event.preventDefault();
    turn(...step);
  });

  const controls = viewer.querySelector(".controls");
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  for (const name of new Set(parts.map((part) => part.name))) {
    const members = parts.filter((part) => part.name === name);
    const box = make("input", {type: "checkbox", checked: members[0].shown, onchange() {
      for (const part of members) part.shown = box.checked;
      change();
    }});
    box.style.accentColor = members[0].colour;
    controls.appendChild(make("label")).append(box, " " + name);
  }
  const actions = [
    ["Zoom in", () => magnify(1.25)], ["Zoom out", () => magnify(0.8)],
    ["From above", () => change({azimuth: -Math.PI / 2, elevation: Math.PI / 2})], ["Reset", () => change(firstView())],
  ];
  controls.appendChild(make("span")).append(...actions.flatMap(([textContent, onclick]) =>
    [make("button", {textContent, onclick}), " "]));
  draw(2);
})();

# A downpour. It shows colliders that kill, splashes from collisions, and a gust made of keys.
#   motes run rain.yaml --frames 48 --out rain.png
motes: 1

emitters:
  - name: rain
    shape: {type: box, position: [-1.2, 5, 0], size: [11, 0, 9]}
    rate: 6000
    prewarm: 1
    velocity: {min: [1.3, -9, -0.1], max: [1.7, -7, 0.1]}
    life: 1.2
    radius: {min: 0.0003, max: 0.0015}
    color: [0.6, 0.75, 1]
    events: [collision]           # for `motes play rain.yaml --events drops.csv`
    preview: {style: glow, brightness: 36}

  # At a collision a sub-emitter's +y is the surface's normal, so this ring lies on whatever was hit.
  - name: splashes
    parent: rain
    triggers: [collision]
    count: 14
    shape: {type: disc, position: [0, 0.004, 0], radius: 0.01}
    spread: 65
    speed: {min: 0.5, max: 1.5}
    life: {min: 0.1, max: 0.25}
    radius: {min: 0.0004, max: 0.0011}
    color: [0.7, 0.82, 1]
    opacity_over_life: [[0, 1], [1, 0]]
    preview: {style: glow, brightness: 12}

  # Water that has run down the roof falls from its low edge.
  - name: runoff
    shape: {type: grid, position: [-0.2, 2.07, 1.03], counts: [15, 1, 1], spacing: 0.22, jitter: 0.05}
    rate: 330                     # a grid's points take turns
    prewarm: 1
    velocity: {min: [-0.03, -0.6, 0.3], max: [0.03, -0.2, 0.45]}
    life: 1
    radius: {min: 0.001, max: 0.0026}
    color: [0.7, 0.82, 1]
    preview: {style: glow, brightness: 16}

forces:
  - {type: gravity}
  - name: air                     # holds the drops near 8 m/s, and blows a gust at 2 s
    type: quadratic_drag
    rate: 0.15
    wind: {keys: [[0, [1.5, 0, 0]], [2, [3, 0, 0]], [4, [1.5, 0, 0]]], blend: ease}

colliders:
  - {name: street, type: plane, response: kill, preview: {color: [0.018, 0.022, 0.03], reflection: 0.12}}
  - name: roof
    type: box
    position: [-0.2, 2.32, 0]
    size: [3.4, 0.06, 2]
    rotation: [12, 0, 0]
    response: kill
    preview: {color: [0.12, 0.15, 0.17]}
  - &post {type: capsule, position: [-1.75, 1, 0.8], radius: 0.04, height: 2.15, response: kill, preview: {color: [0.14, 0.15, 0.16]}}
  - {<<: *post, position: [1.35, 1, 0.8]}
  - {<<: *post, position: [-1.75, 1.32, -0.8]}
  - {<<: *post, position: [1.35, 1.32, -0.8]}
  - &wood {type: box, position: [-0.2, 0.46, -0.3], size: [2.2, 0.05, 0.42], response: kill, preview: {color: "#b0703a"}}
  - {<<: *wood, position: [-0.2, 0.8, -0.54], size: [2.2, 0.28, 0.04]}
  - {<<: *wood, position: [-1.1, 0.22, -0.3], size: [0.07, 0.44, 0.36]}
  - {<<: *wood, position: [0.7, 0.22, -0.3], size: [0.07, 0.44, 0.36]}
  - {name: bollard, type: sphere, position: [2.2, 0.2, 0.4], radius: 0.3, response: kill, preview: {color: [0.16, 0.17, 0.18]}}

camera: {position: [3, 1.3, 5.5], target: [0.1, 1.3, 0], focal_length: 33}
preview:
  shutter: 0.022
  background: "#03060c"
  horizon: "#152232"
  sun: [-0.7, 0.6, 0.45]
  sunlight: [0.5, 0.4, 0.28]
  ambient: [0.05, 0.08, 0.14]

# A flag, a falling sheet and a weight on a chain. It shows links.
#   motes run cloth.yaml --frames 50 --out cloth.png
motes: 1
time: {step_rate: 120}            # shorter steps make cloth firmer

# These emitters bear nothing themselves. They give the linked particles their mass and look.
emitters:
  - {name: flag, radius: 0.014, mass: 0.0001, color: "#c8321e"}
  - {name: sheet, radius: 0.014, mass: 0.0001, color: "#e8dcc0"}
  - {name: chain, radius: 0.025, mass: 0.02, color: "#8d949c"}
  - {name: weight, count: 1, shape: {type: point, position: [3.7, 3, 0]}, radius: 0.13, mass: 0.5, color: "#c9982f"}

links:
  - name: flag
    type: cloth
    emitter: flag
    position: [-2.7, 3, 0]
    across: [2.1, 0, 0]
    down: [0, -1.3, 0]
    columns: 126
    rows: 78
    pins: [left]
    shear: 2                      # N/m: weak springs on the diagonals
    bend: 1
  - name: sheet
    type: cloth
    emitter: sheet
    position: [-0.85, 1.6, -0.4]
    across: [2.2, 0, 0]
    down: [0, 0, 2.2]
    columns: 132
    rows: 132
    shear: 0.5
    bend: 1
  - {type: chain, emitter: chain, position: [2, 3, 0], across: [1.55, 0, 0], count: 34, pins: [first]}
  - {type: distance, emitter: weight, b_emitter: chain, b: 33}

forces:
  - {type: gravity}
  - {type: drag, rate: 3, wind: [9, 0, 0.5], emitters: [flag]}
  - {type: curl_noise, strength: 14, scale: 0.7, octaves: 2, evolution: 1.5, emitters: [flag]}
  - {type: drag, rate: 1.5, emitters: [sheet]}

colliders:
  - {type: plane, friction: 0.6, preview: {color: "#6f6a60"}}
  - {name: ball, type: sphere, position: [0.25, 0.65, 0.7], radius: 0.6, friction: 0.6, preview: {color: "#35506e"}}
  - {name: pole, type: box, position: [-2.76, 1.55, 0], size: [0.06, 3.1, 0.06], preview: &wood {color: "#5a4632"}}
  - {name: beam, type: box, position: [2, 3.08, -1], size: [0.08, 0.08, 2.2], preview: *wood}
  - {name: post, type: box, position: [2, 1.55, -2.05], size: [0.08, 3.1, 0.08], preview: *wood}

camera: {position: [0.6, 2, 7.6], target: [0, 1.55, 0], focal_length: 40}
preview:
  background: "#1d4688"
  horizon: "#d5dde6"
  sun: [-0.8, 0.8, 0.45]
  sunlight: [3.6, 3.1, 2.5]
  ambient: [0.35, 0.43, 0.6]

# An army's fires at night: one effect, played by many instances that share their pools.
#   motes run camp.yaml --frames 96 --out camp.png
motes: 1
seed: 4

effects:
  # A shape places instances as it would particles, and each one draws its own random values.
  - name: far
    file: campfire.yaml
    count: 36
    shape: {type: box, position: [0, 0, -15], size: [36, 0, 24]}
  # With points, there is one instance on each.
  - name: near
    file: campfire.yaml
    shape: {type: points, points: [[-2, 0, 2], [2.6, 0, 0]]}

# The scene's forces and colliders act on the effects' particles too.
forces:
  - {type: drag, name: breeze, rate: 1.1, wind: [0.9, 0, 0.1]}
colliders:
  - {type: plane, preview: {color: [0.12, 0.11, 0.09]}}

camera: {position: [0, 2.4, 9], target: [0, 0.7, -4], focal_length: 36}
preview:
  shutter: 0.03
  bloom: 0.3
  background: [0.003, 0.005, 0.012]
  horizon: [0.008, 0.011, 0.022]
  sunlight: [0.08, 0.11, 0.2]
  ambient: [0.03, 0.04, 0.07]

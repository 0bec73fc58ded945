# A building of three floors empties. It shows navigation, stairs and doors.
#   motes run evacuation.yaml --frames 400 --out evacuation.png
motes: 1
navigation: {}

emitters:
  - &ground_floor
    name: ground_floor
    shape: {type: grid, position: [0, 0.25, -0.5], counts: [12, 1, 5], spacing: 1.2, jitter: 0.25}
    radius: {min: 0.21, max: 0.25}
    color: {min: "#2e8b57", max: "#9acd32"}
    events: [arrival]
    agent: {goal: {point: [14, 0, 9]}, speed: {min: 1.1, max: 1.6}}
  - <<: *ground_floor
    name: first_floor
    shape: {type: grid, position: [0, 3.25, -0.5], counts: [12, 1, 5], spacing: 1.2, jitter: 0.25}
    color: {min: "#1f5fbf", max: "#4fc1d9"}
  - <<: *ground_floor
    name: second_floor
    shape: {type: grid, position: [0, 6.25, -0.5], counts: [12, 1, 5], spacing: 1.2, jitter: 0.25}
    color: {min: "#d9482b", max: "#f2a541"}

forces: [{type: gravity}]

colliders:
  - {type: plane, preview: {color: "#a9ad9c"}}
  # The floors, the walls behind them, and the posts in front.
  - {type: box, position: [0, 2.9, 0], size: [16, 0.2, 8], preview: &slab {color: "#d8d3c8"}}
  - {type: box, position: [0, 5.9, 0], size: [16, 0.2, 8], preview: *slab}
  - {type: box, position: [0, 3.5, -4.1], size: [16.4, 7, 0.2], preview: &wall {color: "#9a8f82"}}
  - {type: box, position: [-8.1, 3.5, 1], size: [0.2, 7, 10], preview: *wall}
  - {type: box, position: [7.9, 3.5, 3.9], size: [0.2, 7, 0.2], preview: *wall}
  - {type: box, position: [7.9, 3.5, 0], size: [0.2, 7, 0.2], preview: *wall}
  # A wall across the top floor, with a door in it.
  - {type: box, position: [0, 6.5, -2.7], size: [0.2, 1, 2.6], preview: *wall}
  - {type: box, position: [0, 6.5, 1.9], size: [0.2, 1, 4.2], preview: *wall}
  # Two flights of stairs, each below a landing.
  - {type: box, position: [-7, 5.9, 5], size: [2, 0.2, 2], preview: *slab}
  - {type: mesh, file: stairs.obj, position: [-6, 6, 5], preview: *slab}
  - {type: box, position: [0.25, 2.9, 5], size: [3.5, 0.2, 2], preview: *slab}
  - {type: mesh, file: stairs.obj, position: [2, 3, 5], preview: *slab}

camera: {position: [13, 11, 24], target: [1.5, 2.6, 3], focal_length: 36}
preview: {background: "#9db4d0", sun: [0.5, 0.8, 0.9], sunlight: [2.1, 1.9, 1.6], ambient: [0.35, 0.4, 0.5]}

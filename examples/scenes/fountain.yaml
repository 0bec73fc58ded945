# A fountain of about a million particles: a plume, a crown around it and a ring of arcing jets.
# It is steady after 4 s.
#   motes run fountain.yaml --frames 120 --out fountain.png
motes: 1
camera: {position: [0, 6.5, 25], target: [0, 2.85, 0]}
preview: {shutter: 0.03, background: "#02040b", sunlight: [0, 0, 0], ambient: [0.02, 0.04, 0.1]}
forces:
  - {type: gravity, acceleration: [0, -9.81, 0]}
  - {type: drag, rate: 0.1}
colliders:
  - {type: plane, restitution: 0.22, friction: 0.04, preview: {reflection: 0.15}}
emitters:
  - name: water
    shape: {type: point, position: [0, 0.2, 0]}
    rate: 100_000
    velocity: {min: [-0.45, 7, -0.45], max: [0.45, 12.8, 0.45]}
    life: {min: 1, max: 3}

  # The crown leans outwards.
  - &crown
    rate: 26_000
    life: {min: 1.2, max: 4}
    shape: {position: [0.37, 0.2, 0.15]}
    velocity: {min: [1.85, 8.6, 0.61], max: [2.39, 9.8, 1.15]}
  - <<: *crown
    shape: {position: [0.15, 0.2, 0.37]}
    velocity: {min: [0.61, 8.6, 1.85], max: [1.15, 9.8, 2.39]}
  - <<: *crown
    shape: {position: [-0.15, 0.2, 0.37]}
    velocity: {min: [-1.15, 8.6, 1.85], max: [-0.61, 9.8, 2.39]}
  - <<: *crown
    shape: {position: [-0.37, 0.2, 0.15]}
    velocity: {min: [-2.39, 8.6, 0.61], max: [-1.85, 9.8, 1.15]}
  - <<: *crown
    shape: {position: [-0.37, 0.2, -0.15]}
    velocity: {min: [-2.39, 8.6, -1.15], max: [-1.85, 9.8, -0.61]}
  - <<: *crown
    shape: {position: [-0.15, 0.2, -0.37]}
    velocity: {min: [-1.15, 8.6, -2.39], max: [-0.61, 9.8, -1.85]}
  - <<: *crown
    shape: {position: [0.15, 0.2, -0.37]}
    velocity: {min: [0.61, 8.6, -2.39], max: [1.15, 9.8, -1.85]}
  - <<: *crown
    shape: {position: [0.37, 0.2, -0.15]}
    velocity: {min: [1.85, 8.6, -1.15], max: [2.39, 9.8, -0.61]}

  # The jets lean inwards.
  - &jet
    rate: 12_000
    life: {min: 0.8, max: 2.8}
    shape: {position: [7.24, 0.2, 1.94]}
    velocity: {min: [-2.71, 5.25, -0.87], max: [-2.31, 5.95, -0.47]}
  - <<: *jet
    shape: {position: [5.3, 0.2, 5.3]}
    velocity: {min: [-2.04, 5.25, -2.04], max: [-1.64, 5.95, -1.64]}
  - <<: *jet
    shape: {position: [1.94, 0.2, 7.24]}
    velocity: {min: [-0.87, 5.25, -2.71], max: [-0.47, 5.95, -2.31]}
  - <<: *jet
    shape: {position: [-1.94, 0.2, 7.24]}
    velocity: {min: [0.47, 5.25, -2.71], max: [0.87, 5.95, -2.31]}
  - <<: *jet
    shape: {position: [-5.3, 0.2, 5.3]}
    velocity: {min: [1.64, 5.25, -2.04], max: [2.04, 5.95, -1.64]}
  - <<: *jet
    shape: {position: [-7.24, 0.2, 1.94]}
    velocity: {min: [2.31, 5.25, -0.87], max: [2.71, 5.95, -0.47]}
  - <<: *jet
    shape: {position: [-7.24, 0.2, -1.94]}
    velocity: {min: [2.31, 5.25, 0.47], max: [2.71, 5.95, 0.87]}
  - <<: *jet
    shape: {position: [-5.3, 0.2, -5.3]}
    velocity: {min: [1.64, 5.25, 1.64], max: [2.04, 5.95, 2.04]}
  - <<: *jet
    shape: {position: [-1.94, 0.2, -7.24]}
    velocity: {min: [0.47, 5.25, 2.31], max: [0.87, 5.95, 2.71]}
  - <<: *jet
    shape: {position: [1.94, 0.2, -7.24]}
    velocity: {min: [-0.87, 5.25, 2.31], max: [-0.47, 5.95, 2.71]}
  - <<: *jet
    shape: {position: [5.3, 0.2, -5.3]}
    velocity: {min: [-2.04, 5.25, 1.64], max: [-1.64, 5.95, 2.04]}
  - <<: *jet
    shape: {position: [7.24, 0.2, -1.94]}
    velocity: {min: [-2.71, 5.25, 0.47], max: [-2.31, 5.95, 0.87]}

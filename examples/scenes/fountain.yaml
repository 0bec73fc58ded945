# A fountain of about a million particles: a plume, a crown around it and a ring of arcing jets.
# It is steady after 4 s. With no `color` or `radius`, particles are coloured by their speed.
#   motes run fountain.yaml --frames 120 --out fountain.png
motes: 1
camera: {position: [0, 6, 25], target: [0, 2.7, 0]}
preview: {shutter: 0.03, bloom: 0.3, background: "#02040b", sunlight: [0, 0, 0], ambient: [0.02, 0.04, 0.1]}
forces:
  - {type: gravity, acceleration: [0, -9.81, 0]}
  - {type: drag, rate: 0.1}
colliders:
  - {type: plane, restitution: 0.2, friction: 0.07, preview: {reflection: 0.12}}
emitters:
  - name: water
    shape: {type: point, position: [0, 0.2, 0]}
    rate: 100_000
    speed: {min: 7, max: 12.8}
    spread: 3.5
    life: {min: 1, max: 3}

  # The crown leans outwards. `rotation` turns a shape along with its direction.
  - &crown
    shape: {position: [0, 0.2, 0], rotation: [0, 22.5, 0]}
    rate: 26_000
    direction: [0.26, 1, 0]
    spread: 1.8
    speed: {min: 8.9, max: 10}
    life: {min: 1.2, max: 4}
  - {<<: *crown, shape: {position: [0, 0.2, 0], rotation: [0, 67.5, 0]}}
  - {<<: *crown, shape: {position: [0, 0.2, 0], rotation: [0, 112.5, 0]}}
  - {<<: *crown, shape: {position: [0, 0.2, 0], rotation: [0, 157.5, 0]}}
  - {<<: *crown, shape: {position: [0, 0.2, 0], rotation: [0, 202.5, 0]}}
  - {<<: *crown, shape: {position: [0, 0.2, 0], rotation: [0, 247.5, 0]}}
  - {<<: *crown, shape: {position: [0, 0.2, 0], rotation: [0, 292.5, 0]}}
  - {<<: *crown, shape: {position: [0, 0.2, 0], rotation: [0, 337.5, 0]}}

  # The jets lean inwards. Each is the same point, 7.5 m out, turned about the centre.
  - &jet
    shape: &nozzle {type: points, points: [[7.5, 0.2, 0]], rotation: [0, 15, 0]}
    rate: 12_000
    direction: [-0.46, 1, 0]
    spread: 2
    speed: {min: 5.8, max: 6.5}
    life: {min: 0.8, max: 2.8}
  - {<<: *jet, shape: {<<: *nozzle, rotation: [0, 45, 0]}}
  - {<<: *jet, shape: {<<: *nozzle, rotation: [0, 75, 0]}}
  - {<<: *jet, shape: {<<: *nozzle, rotation: [0, 105, 0]}}
  - {<<: *jet, shape: {<<: *nozzle, rotation: [0, 135, 0]}}
  - {<<: *jet, shape: {<<: *nozzle, rotation: [0, 165, 0]}}
  - {<<: *jet, shape: {<<: *nozzle, rotation: [0, 195, 0]}}
  - {<<: *jet, shape: {<<: *nozzle, rotation: [0, 225, 0]}}
  - {<<: *jet, shape: {<<: *nozzle, rotation: [0, 255, 0]}}
  - {<<: *jet, shape: {<<: *nozzle, rotation: [0, 285, 0]}}
  - {<<: *jet, shape: {<<: *nozzle, rotation: [0, 315, 0]}}
  - {<<: *jet, shape: {<<: *nozzle, rotation: [0, 345, 0]}}

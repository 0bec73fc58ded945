# Fireworks over water. It shows bursts, and sub-emitters three deep: rocket, stars, trails.
#   motes run fireworks.yaml --frames 100 --out fireworks.png
motes: 1
seed: 3

emitters:
  # Rockets, in three salvos. Their colour is handed down to the stars.
  - &rocket
    name: gold_rocket
    shape: {position: [0, 1, 0]}
    bursts: [{time: 0, count: 1, interval: 6}]
    velocity: [1, 54, 0]
    life: 2.3
    radius: 0.12
    preview: {style: glow, brightness: 40}
  - <<: *rocket
    name: rockets
    shape: {type: grid, position: [0, 1, -10], counts: [2, 1, 1], spacing: 135}
    bursts: [{time: 0.8, count: 1, interval: 6}, {time: 1.2, count: 1, interval: 6}]
    velocity: {min: [-4, 40, -3], max: [4, 52, 3]}
    life: {min: 1.9, max: 2.3}
    # Keys change a value over time. `hold` jumps, so the first rocket is red and the rest violet.
    color: {keys: [[0, [1, 0.05, 0.04]], [1.1, [0.3, 0.12, 1]]], blend: hold}
  - <<: *rocket
    name: low_rockets
    shape: {type: grid, position: [0, 1, 15], counts: [2, 1, 1], spacing: 76}
    bursts: [{time: 2.1, count: 1, interval: 0.35, times: 12}]
    velocity: {min: [-3, 28, 0], max: [3, 35, 0]}
    life: {min: 1.2, max: 1.5}
    color: {min: [0.05, 1, 0.3], max: [0.05, 0.45, 1]}

  # With a parent, `rate` is a trail from each of its particles.
  - &tail
    name: tail
    parent: rockets
    rate: 260
    spread: 180
    speed: {min: 0, max: 1.2}
    life: {min: 0.4, max: 2.6}
    radius: {min: 0.02, max: 0.06}
    color_over_life: [[0, [1, 0.6, 0.25]], [0.4, [0.5, 0.17, 0.03]], [1, [0.02, 0.003, 0]]]
    preview: {style: glow, brightness: 9}
  - {<<: *tail, name: gold_tail, parent: gold_rocket}
  - {<<: *tail, name: low_tail, parent: low_rockets}

  # With `triggers`, `count` is born at each event. A sphere's normal points out, which makes the shell.
  - &stars
    name: stars
    parent: rockets
    triggers: [death]
    count: 220
    shape: {type: sphere, radius: 0.5}
    speed: {min: 44, max: 48}
    inherit_velocity: 0.15
    inherit_color: true
    life: {min: 1.6, max: 2.2}
    radius: 0.17
    opacity_over_life: [[0, 1], [0.7, 0.8], [1, 0]]
    preview: {style: glow, brightness: 26}
  - {<<: *stars, name: low_stars, parent: low_rockets, count: 170, speed: {min: 30, max: 32}}
  - {<<: *stars, name: willow, parent: gold_rocket, count: 240, speed: {min: 44, max: 66}, life: {min: 2.4, max: 3.2}, radius: 0.12, color: [1, 0.6, 0.25]}

  - &trail
    name: trails
    parent: stars
    rate: 110
    inherit_color: true
    life: {min: 0.3, max: 0.8}
    radius: 0.06
    opacity_over_life: [[0, 1], [1, 0]]
    preview: {style: glow, brightness: 6}
  - {<<: *trail, name: low_trails, parent: low_stars}
  - {<<: *tail, name: glitter, parent: willow, rate: 200, speed: {min: 0, max: 0.5}, life: {min: 0.6, max: 1.9}, radius: {min: 0.01, max: 0.045}}

forces:
  # `emitters` chooses whom a force acts on: heavy things fall, and embers hang in the air.
  - {type: gravity}
  - {type: drag, rate: 0.15, emitters: [gold_rocket, rockets, low_rockets]}
  - {type: drag, rate: 1.25, emitters: [stars, low_stars, willow]}
  - {type: drag, rate: 7, wind: [0.6, 0, 0], emitters: [tail, gold_tail, low_tail, trails, low_trails, glitter]}

camera: {position: [0, 8, 240], target: [0, 58, 0], focal_length: 35}
preview:
  shutter: 0.03
  bloom: 0.35
  background: "#02030a"
  horizon: "#141a30"
  sunlight: [0, 0, 0]
  ambient: [0.02, 0.03, 0.06]
  ground: {color: [0.03, 0.04, 0.06], reflection: 0.5}

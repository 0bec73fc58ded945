# Sparks from a grinding wheel. Start here: it shows direction, colour over life and colliders.
#   motes run sparks.yaml --frames 48 --out sparks.png
motes: 1
time: {step_rate: 120}

emitters:
  - name: sparks
    # Where the wheel meets the bar: a short line across the wheel's rim.
    shape: {type: line, position: [-1.05, 0.62, 0], from: [0, 0, -0.01], to: [0, 0, 0.01]}
    rate: 2600
    # Each leaves at its own speed, within `spread` degrees of `direction`.
    direction: [1, -0.12, 0.1]
    spread: 8
    speed: {min: 2.5, max: 10}
    life: {min: 0.25, max: 1.5}
    radius: {min: 0.0003, max: 0.0011}
    # A curve runs from birth (0) to death (1). Steel cools from white to dull red.
    color_over_life: &cooling
      - [0, [1, 0.62, 0.26]]
      - [0.3, [0.8, 0.3, 0.06]]
      - [0.7, [0.35, 0.07, 0.008]]
      - [1, [0.03, 0.002, 0]]
    preview: {style: glow, brightness: 220}

  # A few strays fly wide, and break up the cone.
  - name: strays
    shape: {position: [-1.05, 0.62, 0]}
    rate: 260
    direction: [1, 0.3, 0.1]
    spread: 38
    speed: {min: 1.5, max: 6.5}
    life: {min: 0.15, max: 0.7}
    radius: {min: 0.0004, max: 0.001}
    color_over_life: *cooling
    preview: {style: glow, brightness: 200}

  # A sub-emitter: each stray ends in a little star, as the carbon in it burns.
  - name: stars
    parent: strays
    triggers: [death]
    count: 7
    spread: 180
    speed: {min: 0.8, max: 2.6}
    inherit_velocity: 0.3
    life: {min: 0.03, max: 0.09}
    radius: 0.0005
    color_over_life: *cooling
    preview: {style: glow, brightness: 330}

forces:
  - {type: gravity}
  - {type: quadratic_drag, rate: 0.12}       # fast sparks slow the most
  - {type: curl_noise, strength: 3, scale: 0.15}

colliders:
  - name: floor
    type: plane
    restitution: 0.42
    friction: 0.25
    preview: {color: [0.05, 0.05, 0.052], reflection: 0.07}
  - name: pipe                               # a capsule stands along y until it is turned
    type: capsule
    position: [0.95, 0.11, -0.25]
    rotation: [90, -18, 0]
    radius: 0.11
    height: 1.1
    restitution: 0.55
    preview: {color: [0.16, 0.17, 0.19]}
  - {name: block, type: box, position: [-1.24, 0.27, 0], size: [0.26, 0.54, 0.3], preview: {color: [0.08, 0.09, 0.11]}}
  - {name: bar, type: box, position: [-1.3, 0.575, 0], size: [0.48, 0.07, 0.07], preview: {color: [0.3, 0.3, 0.32]}}
  - name: wheel                              # the hull around a file's points
    type: hull
    file: wheel.obj
    scale: [0.15, 0.15, 0.012]
    position: [-1.07, 0.775, 0]
    angular_velocity: [0, 0, 3600]           # degrees a second
    emitters: []                             # it stops nothing, and is only drawn
    preview: {color: [0.22, 0.2, 0.19]}

camera: {position: [0.25, 0.85, 3.6], target: [0.1, 0.42, 0], focal_length: 38}
preview:
  shutter: 0.018                             # the length of the streaks
  bloom: 0.3
  background: [0.002, 0.003, 0.005]
  sun: [-0.6, 1, 0.5]
  sunlight: [0.1, 0.14, 0.22]
  ambient: [0.04, 0.055, 0.09]

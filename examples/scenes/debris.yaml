# A quarry blast. It shows a heightfield, tumbling chunks and trails of dust.
#   motes run debris.yaml --frames 17 --out debris.png
motes: 1

emitters:
  - &rocks
    name: rocks
    # A cone's normal points away from its tip, so this throws a fan upward.
    shape: {type: cone, position: [0, 0.1, 0], radius: 0.9, height: 1}
    count: 70                     # all at time 0
    speed: {min: 6, max: 15}
    radius: {min: 0.06, max: 0.24}
    tumble: 180                   # any orientation at birth
    spin: {min: [-500, -500, -500], max: [500, 500, 500]}
    color: {min: "#564d45", max: "#9c8c78"}
    preview: {style: chunk}
  - <<: *rocks
    name: gravel
    shape: {type: cone, position: [0, 0.1, 0], radius: 1.3, height: 1}
    count: 2600
    speed: {min: 2, max: 16}
    radius: {min: 0.008, max: 0.045}

  # Each rock drags a finger of dust behind it, for the first second.
  - &dust
    name: fingers
    parent: rocks
    rate: 3000
    stop: 1
    spread: 180
    speed: {min: 0, max: 0.9}
    inherit_velocity: 0.2
    life: {min: 1, max: 3}
    radius: {min: 0.05, max: 0.12}
    radius_over_life: [[0, 0.25], [0.12, 1.3], [1, 4]]
    opacity: 0.08
    opacity_over_life: [[0, 1], [0.3, 0.6], [1, 0]]
    color: {min: "#6e5f4e", max: "#8a7962"}
  # Where a rock lands, it kicks up a puff.
  - {<<: *dust, name: impacts, rate: 0, stop: inf, triggers: [collision], count: 60, spread: 85, speed: {min: 0.5, max: 3}, inherit_velocity: 0}

  # The surge that rolls out along the ground: a flat cone, fed for a moment by a keyed rate.
  - name: surge
    shape: {type: cone, position: [0, 0.3, 0], radius: 1, height: 0.1}
    rate: {keys: [[0, 700_000], [0.4, 0]]}
    speed: {min: 3, max: 22}
    life: {min: 2, max: 4}
    radius: {min: 0.07, max: 0.14}
    radius_over_life: [[0, 0.5], [0.2, 1.2], [1, 3]]
    opacity: 0.09
    opacity_over_life: [[0, 1], [0.3, 0.7], [1, 0]]
    color: "#9a876e"

  - name: embers
    shape: {type: cone, position: [0, 0.1, 0], radius: 1.2, height: 1}
    count: 350
    speed: {min: 4, max: 19}
    life: {min: 0.5, max: 1.6}
    radius: {min: 0.003, max: 0.009}
    color_over_life: [[0, [1, 0.7, 0.3]], [0.5, [1, 0.3, 0.04]], [1, [0.1, 0.005, 0]]]
    preview: {style: glow, brightness: 70}

forces:
  - {type: gravity, emitters: [rocks, gravel, embers]}
  - {type: drag, rate: 0.4, emitters: [gravel, embers]}
  - {type: drag, rate: 3.2, wind: [0.5, -0.2, 0], emitters: &dusty [fingers, impacts, surge]}
  - {type: curl_noise, strength: 10, scale: 1.3, octaves: 3, roughness: 0.7, evolution: 0.5, emitters: *dusty}

colliders:
  - {type: plane, position: [0, -0.25, 0], restitution: 0.3, friction: 0.7, preview: &earth {color: "#54493c"}}
  - name: crater
    type: heightfield
    size: [16, 0.9, 16]           # width, the height that 1 stands for, depth
    position: [0, -0.3, 0]
    heights:
      - [0, 0, 0, 0, 0, 0, 0, 0, 0]
      - [0, 0.2, 0.4, 0.3, 0.5, 0.4, 0.2, 0.1, 0]
      - [0, 0.3, 0.5, 0.7, 0.8, 0.6, 0.5, 0.3, 0]
      - [0, 0.4, 0.6, 0.4, 0.3, 0.4, 0.7, 0.4, 0]
      - [0, 0.3, 0.7, 0.3, 0.1, 0.3, 0.6, 0.3, 0]
      - [0, 0.4, 0.5, 0.4, 0.3, 0.4, 0.6, 0.4, 0]
      - [0, 0.2, 0.4, 0.6, 0.5, 0.5, 0.3, 0.2, 0]
      - [0, 0.1, 0.3, 0.2, 0.3, 0.3, 0.2, 0.1, 0]
      - [0, 0, 0, 0, 0, 0, 0, 0, 0]
    restitution: 0.3
    friction: 0.7
    preview: *earth

camera: {position: [2, 2.6, 21], target: [0, 3.7, 0], focal_length: 38}
preview:
  shutter: 0.012
  background: "#173563"
  horizon: "#b3bcc6"
  sun: [1, 0.5, -0.05]
  sunlight: [6, 4.7, 3.2]
  ambient: [0.3, 0.4, 0.6]

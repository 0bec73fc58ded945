# A chimney in a breeze. It shows curl noise, falloff, growth over life and pre-warming.
#   motes run smoke.yaml --frames 24 --out smoke.png
motes: 1
time: {step_rate: 30}

emitters:
  - name: smoke
    shape: {type: disc, position: [-7, 4.05, 0], radius: 0.45}
    rate: 45_000
    prewarm: 10                   # the plume is whole from the first frame
    speed: {min: 2, max: 3.2}   # along the disc's normal, which is up
    spread: 25
    life: {min: 6, max: 10}
    # Many small, faint puffs show the swirls better than a few large ones.
    radius: {min: 0.07, max: 0.13}
    radius_over_life: [[0, 0.8], [0.25, 1], [1, 1.9]]
    opacity: 0.11
    opacity_over_life: [[0, 1], [0.25, 0.8], [0.6, 0.35], [1, 0]]
    color_over_life: [[0, "#77736f"], [0.5, "#cfcdcb"]]    # sRGB, in quotes

forces:
  - {name: buoyancy, type: gravity, acceleration: [0, 0.55, 0]}
  # Strong drag makes the smoke follow the air, so that the noise folds it instead of scattering it.
  - {name: breeze, type: drag, rate: 2, wind: [1.9, 0, 0]}
  # Hot air rises fastest just above the chimney.
  - name: heat
    type: gravity
    acceleration: [-1.2, 3, 0]
    position: [-7, 4.5, 0]
    falloff: {inner_radius: 0.5, radius: 4}
  - name: eddies
    type: curl_noise
    strength: 2.1
    scale: 1.8
    octaves: 3
    roughness: 0.75
    evolution: 0.4
    # The pattern is fixed to `position`. Keys carry it downwind with the smoke.
    position: {keys: [[0, [0, 0, 0]], [100, [150, 30, 0]]]}

colliders:
  - {name: chimney, type: box, position: [-7, 1.5, 0], size: [1.1, 4.6, 1.1], rotation: [0, 30, 0], preview: {color: "#7d4636"}}
  - {name: cap, type: box, position: [-7, 3.82, 0], size: [1.35, 0.22, 1.35], rotation: [0, 30, 0], preview: {color: "#57504b"}}

camera: {position: [-0.5, 2.5, 19], target: [-0.5, 6.6, 0], focal_length: 40}
preview:
  background: "#1d4688"
  horizon: "#d5dde6"
  sun: [-0.7, 0.8, 0.05]
  sunlight: [4.4, 3.5, 2.5]
  ambient: [0.42, 0.52, 0.72]

# One fire, which camp.yaml plays many times as an effect.
#   motes run campfire.yaml --frames 96 --out campfire.png
motes: 1

emitters:
  - name: flames
    shape: {type: disc, position: [0, 0.05, 0], radius: 0.22}
    rate: 900
    speed: {min: 0.4, max: 1.1}
    spread: 20
    life: {min: 0.3, max: 0.8}
    radius: {min: 0.004, max: 0.012}
    color_over_life: &cooling
      - [0, [1, 0.55, 0.15]]
      - [0.5, [0.8, 0.2, 0.02]]
      - [1, [0.05, 0.004, 0]]
    preview: {style: glow, brightness: 14}
  - name: embers
    shape: {type: disc, position: [0, 0.2, 0], radius: 0.15}
    rate: 25
    speed: {min: 1, max: 2.5}
    spread: 25
    life: {min: 1, max: 2.5}
    radius: 0.003
    color_over_life: *cooling
    preview: {style: glow, brightness: 160}
  - name: smoke
    shape: {type: sphere, position: [0, 0.7, 0], radius: 0.12}
    rate: 70
    speed: 0.5
    direction: [0, 1, 0]
    life: {min: 2, max: 3.5}
    radius: 0.07
    color: [0.35, 0.35, 0.38]
    opacity: 0.1
    radius_over_life: [[0, 1], [1, 5]]
    opacity_over_life: [[0, 0], [0.15, 1], [1, 0]]

# An effect's forces act on its own particles, and those with a place go with each instance.
forces:
  - {type: gravity, acceleration: [0, 1.2, 0]}                          # hot air rises
  - {type: spring, position: [0, 1, 0], strength: 4, emitters: [flames]} # draws the flames to a tip
  - {type: curl_noise, strength: 2.5, scale: 0.5, evolution: 0.7}

# The rest is for seeing it alone. The world that plays it has its own ground and camera.
colliders:
  - {type: plane, preview: {color: [0.12, 0.11, 0.09]}}
camera: {position: [0, 1.2, 5], target: [0, 1.1, 0]}
preview: {shutter: 0.03, bloom: 0.3, background: [0.003, 0.005, 0.012], sunlight: [0.08, 0.11, 0.2], ambient: [0.03, 0.04, 0.07]}

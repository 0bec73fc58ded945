# Smoke pours from a runner for a while.
motes: 1
emitters:
  - {name: smoke, rate: 45, per_meter: 3, stop: 4, speed: 0.25, spread: 180, life: {min: 0.9, max: 2.1}, radius: 0.18,
     radius_over_life: [[0, 1], [1, 3]], opacity_over_life: [[0, 0.8], [1, 0]]}
forces:
  - {type: drag, rate: 1.4}
  - {type: curl_noise}

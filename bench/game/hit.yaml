# A bullet strikes near the ground. Its sparks report where they land.
motes: 1
emitters:
  - {name: sparks, count: 38, speed: {min: 2.5, max: 9.5}, spread: 75, life: {min: 0.5, max: 1.25}, radius: 0.012,
     events: [collision], color_over_life: [[0, [1, 0.9, 0.6]], [1, [0.6, 0.1, 0]]]}
  - {name: smoke, count: 13, speed: {min: 0.2, max: 1.1}, spread: 55, life: {min: 0.5, max: 1.3}, radius: 0.18,
     opacity_over_life: [[0, 0.8], [1, 0]]}
forces:
  - {type: gravity, emitters: [sparks]}
  - {type: drag, rate: 1.4, emitters: [smoke]}
  - {type: curl_noise, emitters: [smoke]}

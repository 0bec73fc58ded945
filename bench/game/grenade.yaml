# A fireball, and shrapnel that trails smoke and throws chips where it lands.
motes: 1
emitters:
  - {name: sparks, count: 25, shape: {type: sphere, radius: 0.25}, speed: {min: 5, max: 15}, life: {min: 0.9, max: 1.9},
     radius: 0.04}
  - {name: smoke, parent: sparks, rate: 19, life: {min: 0.35, max: 0.85}, radius: 0.14,
     opacity_over_life: [[0, 0.8], [1, 0]]}
  - {name: chips, parent: sparks, triggers: [collision], count: 4, speed: 2.5, spread: 65, life: 0.45, radius: 0.012}
  - {name: glow, count: 56, shape: {type: sphere, radius: 0.6}, speed: 2.5, life: {min: 0.25, max: 0.65}, radius: 0.45}
forces:
  - {type: gravity, emitters: [sparks, chips]}
  - {type: drag, rate: 1.4, emitters: [smoke, glow]}
  - {type: curl_noise, emitters: [smoke]}

# A gun fires.
motes: 1
emitters:
  - {name: glow, count: 5, speed: {min: 1.5, max: 4.5}, spread: 12, life: 0.1, radius: 0.12}
  - {name: smoke, count: 11, speed: {min: 0.4, max: 2.2}, spread: 30, life: {min: 0.25, max: 0.65}, radius: 0.1,
     opacity_over_life: [[0, 0.8], [1, 0]]}
forces:
  - {type: drag, rate: 1.4}
  - {type: curl_noise, emitters: [smoke]}

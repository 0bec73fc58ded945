# Particles with the attributes that a renderer usually wants from a cache.
motes: 1
emitters:
  - count: 2000000
    shape: {type: box, size: [10, 10, 10]}
    velocity: {min: [-2, 8, -2], max: [2, 12, 2]}
    life: {min: 2, max: 4}
    radius: {min: 0.01, max: 0.02}
    color: {min: [1, 0.2, 0], max: [1, 0.9, 0.5]}
    opacity_over_life: [[0, 1], [1, 0]]
forces: [{type: gravity}]

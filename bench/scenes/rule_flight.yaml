# The ballistic scene, with its gravity and drag written as a rule.
motes: 1
parameters: {gravity: [0, -9.81, 0], drag: 0.1}
emitters:
  - shape: {type: box, position: [0, 10, 0], size: [20, 2, 20]}
    count: 2000000
    velocity: {min: [-2, 8, -2], max: [2, 12, 2]}
    rules:
      force: "acceleration += gravity - drag * velocity;"

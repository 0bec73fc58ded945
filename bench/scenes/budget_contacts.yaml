# Bursts of touching spheres beside cheap sparks. Every step takes its own pass.
motes: 1
time: {step_rate: 240, budget_ms: 8}
contacts: {}
emitters:
  - {rate: 150000, life: 1, speed: 5, spread: 60, contact_group: 0}
  - shape: {type: box, size: [12, 2, 12], position: [0, 1.1, 0]}
    bursts: [{time: 0.2, count: 60000, interval: 0.61}]
    radius: 0.05
    life: 0.08
  - shape: {type: box, size: [6, 2, 6], position: [20, 1.1, 0]}
    bursts: [{time: 0.4, count: 16000, interval: 0.43}]
    radius: 0.05
    life: 0.1
forces: [{type: gravity}]
colliders: [{type: plane, position: [0, -0.01, 0]}]

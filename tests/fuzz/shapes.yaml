# A seed for the fuzzer, with what the examples leave out.
motes: 1
origin: [1e6, 0, 0]
capacity: 500
time: {step_rate: 60000/1001, budget_ms: 4, governor: true, smoothing_ms: 1, catch_up: 0.1}
emitters:
  - &a
    name: a
    shape: {type: points, points: [[0, 1, 0], [1, 1, 0], [0, 0.01, 1]]}
    velocity: [0, -9, 0]
    channels: {heat: {min: 0, max: 1}}
    events: [birth, collision, death]
    life: {min: 0.05, max: 0.2}
  - {<<: *a, name: b, shape: {type: mesh, file: circle.ply}, count: 3, time_scale: 0.5}
  - {parent: a, triggers: [collision, death], count: 2, rate: 9, life: 1, inherit_color: true}
  - shape: {type: line, to: [1, 0, 0], position: {keys: [[0, [0, 0, 0]], [1, [9, 0, 0]]]}}
    per_meter: 5
    life: 1
    bursts: [{count: 2, time: 0.1, interval: 0.01, times: 3}]
forces:
  - {type: vector_grid, file: flow.fga, emitters: [a]}
  - {type: vortex, strength: {keys: [[0, 0], [1, 5, hold]], blend: ease}, falloff: {radius: 3}}
  - {type: speed_limit, max_speed: 20}
colliders:
  - {type: heightfield, file: hills.png, size: [4, 1, 4], response: stick}
  - {type: heightfield, heights: [[0, 1], [1, 0]], response: kill, emitters: b}
  - {type: hull, points: [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]], velocity: [0, 1, 0]}
  - {type: capsule, container: true, radius: 5, angular_velocity: [0, 90, 0]}

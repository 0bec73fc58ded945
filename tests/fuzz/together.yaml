# A seed for the fuzzer, in which particles act on each other.
motes: 1
integrator: position_verlet
contacts: {restitution: 0.3, sleep_time: 0.02}
emitters:
  - {name: a, shape: {type: grid, counts: [3, 2, 1], spacing: 0.19}, radius: 0.1}
  - {name: b, radius: 0.05, life: {min: 0.1, max: 0.3}}
  - shape: {type: disc}
    count: 4
    radius: 0.2
    agent: {goal: {waypoints: [[2, 0, 0], [0, 0, 2]], loop: true}}
  - {shape: {type: sphere}, count: 3, agent: {type: flock, goal: {flow: {file: flow.fga}}}}
links:
  - {type: rope, emitter: a, a: 0, b: 1, break_impulse: 0.01}
  - {type: spring, emitter: a, a: 1, b: 2, min: 0.1, max: 1, damping: 1}
  - {type: hinge, emitter: a, a: 3, anchor: [1, 1, 0], min: -9, max: 9}
  - {type: slider, emitter: a, a: 4, axis: [1, 0, 0]}
  - {type: cloth, emitter: b, columns: 3, rows: 2, pins: [top], shear: 9, bend: 9}
forces: [{type: gravity}]
colliders: [{type: plane, position: [0, -0.2, 0], friction: 0.5}, {type: box, position: [2, 0, 1]}]

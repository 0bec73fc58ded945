# The fountain, with collision events, a keyed force and a moving collider. Steady after 240 steps.
motes: 1
emitters:
  - name: water
    shape: {type: point, position: [0, 1, 0]}
    rate: 333333
    velocity: {min: [-2, 8, -2], max: [2, 12, 2]}
    life: {min: 2, max: 4}
    events: [collision]
forces:
  - {type: gravity, acceleration: [0, -9.81, 0]}
  - {type: drag, rate: 0.1, wind: {keys: [[0, [-3, 0, 0]], [10, [3, 0, 1]]]}}
colliders:
  - {type: plane, position: [0, 0, 0], normal: [0, 1, 0], restitution: 0.5, friction: 0.2}
  - {type: sphere, radius: 0.5, position: [-2, 2, 1], velocity: [0.4, 0, 0], restitution: 0.5}

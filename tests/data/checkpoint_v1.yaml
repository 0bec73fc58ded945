# The scene of checkpoint_v1.ckpt. Any change to a key orphans that file.
motes: 1
seed: 3
emitters:
  - shape: {type: point, position: [0, 0.5, 0]}
    rate: 40
    velocity: {min: [-1, -3, -1], max: [1, 2, 1]}
    life: {min: 0.5, max: 2}
forces: [{type: gravity}]
colliders: [{type: plane, restitution: 0.5}]

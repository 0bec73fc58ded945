# The scene of attractor_v1.ckpt, which has 0.1.0's default softening.
motes: 1
emitters: [{shape: {type: point, position: [3, 0, 0]}, rate: 40}]
forces: [{type: attractor}]

# Every key of `effects`. seeds.py writes the file that they play.
motes: 1
emitters: [{name: own, count: 2, channels: {wet: 1}}]
effects:
  - {name: a, file: campfire.yaml, count: 3, shape: {type: sphere, radius: 2}, tumble: 90, seed: 5}
  - {file: campfire.yaml, shape: {type: points, points: [[0, 1, 0], [2, 1, 0]]}, time_scale: 0.5}
  - {file: campfire.yaml, shape: {type: points, file: circle.ply, rotation: [0, 0, 40]}}
forces: [{type: gravity, emitters: [own, a]}]
colliders: [{type: plane, emitters: a}]

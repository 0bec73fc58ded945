# 50,176 particles and 99,904 distance links swing down from a pinned edge.
motes: 1
emitters:
  - {name: cloth}
links:
  - {type: cloth, emitter: cloth, columns: 224, rows: 224, across: [4, 0, 0], down: [0, 0, 4], pins: [top]}
forces:
  - {type: gravity}

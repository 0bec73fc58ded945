# Bursts of smoke and of sparks beside a steady flight. A frame's steps can share one pass.
motes: 1
time: {step_rate: 240, budget_ms: 8}
emitters:
  - {count: 500000, speed: 5, spread: 180}
  - name: smoke
    shape: {type: sphere}
    bursts: [{time: 0.2, count: 400000, interval: 0.61}]
    life: 0.15
  - {bursts: [{time: 0.4, count: 500000, interval: 0.43}], life: 0.2, speed: 9, spread: 180}
forces: [{type: gravity}, {type: curl_noise, emitters: smoke}]

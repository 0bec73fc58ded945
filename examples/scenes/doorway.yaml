# Two crowds change rooms through one doorway. It shows walkers, waypoints, walls and a pillar.
#   motes run doorway.yaml --frames 330 --out doorway.png
motes: 1
time: {step_rate: 30}
crowd: {neighbors: 10, range: 4, horizon: 2}

emitters:
  - &eastward
    name: eastward
    shape: {type: grid, position: [-11, 0.25, 0], counts: [14, 1, 20], spacing: 0.9, jitter: 0.18}
    radius: {min: 0.21, max: 0.25}
    color: {min: "#d9482b", max: "#f2a541"}
    agent: &walker
      # With no `navigation`, a waypoint leads them to the door.
      goal: {waypoints: [[0.5, 0, 0.8], [40, 0, 2]], reach: 1.4}
      speed: {min: 1.1, max: 1.6}
      max_acceleration: 5
  - <<: *eastward
    name: westward
    shape: {type: grid, position: [11, 0.25, 0], counts: [14, 1, 20], spacing: 0.9, jitter: 0.18}
    color: {min: "#1f5fbf", max: "#4fc1d9"}
    agent: {<<: *walker, goal: {waypoints: [[-0.5, 0, -0.8], [-40, 0, -2]], reach: 1.4}}

# Agents see colliders coming, and steer round them.
colliders:
  - {type: plane, preview: {color: "#b9b4aa"}}
  - {type: box, position: [0, 0.5, 11], size: [0.4, 1, 17], preview: &stone {color: "#7d7a75"}}
  - {type: box, position: [0, 0.5, -11], size: [0.4, 1, 17], preview: *stone}
  - {type: capsule, position: [7, 0.5, 1.5], radius: 0.6, height: 1.4, preview: *stone}

camera: {position: [3, 17, 17], target: [0, 0, 0.5], focal_length: 34}
preview: {background: "#9db4d0", sun: [-0.6, 1, 0.3], sunlight: [2.2, 2, 1.7], ambient: [0.3, 0.35, 0.45]}

# Starlings at dusk. It shows a flock that follows a loop of waypoints and keeps off the ground.
#   motes run flock.yaml --frames 480 --out flock.png
motes: 1
time: {step_rate: 24}

emitters:
  - name: starlings
    shape: {type: sphere, position: [-30, 35, 0], radius: 24}
    count: 12_000
    speed: 9
    direction: [1, 0, 0]
    spread: 60
    radius: 0.11
    color: "#0b0a0d"
    agent:
      type: flock
      goal:
        waypoints: [[45, 50, -10], [10, 18, 30], [-45, 45, 5], [-5, 28, -35]]
        reach: 26
        loop: true
      speed: {min: 9, max: 11}
      max_acceleration: 25
      neighbors: 7                # as many as real starlings heed
      range: 6
      spacing: 1.6
      separation: 14
      alignment: 4
      cohesion: 1.5
      seeking: 0.45

# Forces still act on agents: gusts fold the flock.
forces:
  - {type: curl_noise, strength: 3, scale: 30, evolution: 0.1}

colliders:
  - {type: plane, preview: {color: "#1d1c22"}}

camera: {position: [0, 6, 125], target: [0, 32, 0], focal_length: 32}
preview: {background: "#46588f", horizon: "#f5b483", sun: [0.2, 0.1, -1], sunlight: [0.6, 0.35, 0.2], ambient: [0.15, 0.15, 0.22]}

# Motes gather into a knot, and let go. It shows a vector channel and a parameter with keyframes.
#   motes run gather.yaml --frames 108 --out gather.png
motes: 1

parameters:
  # Whatever has its home to the left of this x is drawn there.
  front: {keys: [[0, -5], [6, 7], [8, 7], [10, -6]]}
  cold: [0.05, 0.3, 1]
  warm: [1, 0.3, 0.04]

emitters:
  - name: motes
    shape: {type: mesh, file: knot.obj, position: [0, 3.4, 0]}
    count: 60_000
    radius: 0.008
    channels: {home: [0, 0, 0]}   # three floats of each particle's own, which rules see as a vec3
    preview: {style: glow, brightness: 1.6}
    rules:
      # Each is born on the mesh, remembers the place, and is thrown into a cloud.
      birth: |
        home = position;
        position += vec3(3, 0, 0) + 2 * curl_noise(home / 2) + (rand3(0) - 0.5) * 0.6;
      force: |
        float grip = smoothstep(0, 3, front - home.x + rand(1));
        vec3 drift = 5 * curl_noise(position / 2.5, time / 4) + 0.6 * (home - position) - 2 * velocity;
        vec3 spring = 60 * (home - position) - 13 * velocity;
        acceleration += mix(drift, spring, grip * grip);
      draw: |
        vec3 settled = warm * exp2(1.3 * home.z);   // brighter in front, to show how the strands cross
        color = mix(settled, cold, smoothstep(0, 0.7, distance(position, home)));

camera: {position: [1.2, 3.6, 14.5], target: [1.2, 3.0, 0], focal_length: 36}
preview:
  shutter: 0.04
  bloom: 0.3
  background: [0.002, 0.003, 0.007]

# Every block and kind of parameter.
motes: 1
parameters:
  gain: 8
  target: {keys: [[0, [0, 0, 0]], [2, [3, 4, 5]]]}
  tint: "#ff8800"
  fade: {curve: [[0, 0], [0.1, 1], [1, 0]]}
  ramp: {curve: [[0, "#ffffff"], [1, "#ff3300"]]}
  wind: {file: flow.fga, position: [0, 0.5, 0]}
emitters:
  - count: 3
    rate: 9
    life: 2
    shape: {type: point, position: [0, 0.1, 0]}
    velocity: [1, -4, 0]
    channels: {heat: 0, home: [0, 0, 0]}
    rules:
      birth: "home = rand3(1);\tradius = mix(0.01, 0.05, pow(rand(0), 4));"
      force: &pull 'acceleration += normalize(target - position) * gain + curl_noise(home, time);'
      collision: >
        if (dot(impact_velocity, normal) < -5.) kill();
        else velocity = reflect(impact_velocity, normal);
      step: |
        float f(float x, int n) { if (x > 1e3) return x; return x * n; } // early
        for (int i = 0; i < 3; i++) {
          if (heat > .5 && i != 1) continue; else if ((id >> i & 0x1) == 1) break;
          heat += f(noise(position.zyx, time), i % 2); home[i] *= -dt;
        }
        int k = 2; do { spin.xy = vec2(atan(heat, k)); } while (--k > 0); /* twice */
      draw: color = ramp(age / life); opacity = fade(heat);
  - count: 2
    rules: {force: *pull, step: "velocity = heat < 1 ? wind(position) : tint;"}
colliders: [{type: plane, restitution: 0.5}]

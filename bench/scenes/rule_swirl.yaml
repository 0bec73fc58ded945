# Particles are drawn to a point and swirl about it, under a rule of 32 operations.
motes: 1
parameters: {target: [0, 12, 0], pull: 40, swirl: 3, drag: 0.05}
emitters:
  - shape: {type: box, position: [0, 10, 0], size: [20, 2, 20]}
    count: 2000000
    velocity: {min: [-2, 8, -2], max: [2, 12, 2]}
    rules:
      force: |
        vec3 way = target - position;
        float nearness = 1 / sqrt(dot(way, way) + 1);
        acceleration = way * (pull * nearness) - velocity * (drag * length(velocity));
        acceleration.xz += vec2(way.z, -way.x) * (swirl * nearness);

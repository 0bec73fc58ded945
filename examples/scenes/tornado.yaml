# A tornado on a plain. It shows a force rule: a wind of your own, which drags the dust along.
#   motes run tornado.yaml --frames 144 --out tornado.png
motes: 1
time: {step_rate: 30}

parameters:
  swirl: 20                       # m/s round the funnel
  lift: 9                         # m/s up it
  # The funnel's radius at each height, and how far its middle leans there.
  width: {curve: [[0, 0.5], [8, 0.8], [18, 2], [27, 5], [33, 12], [37, 26], [40, 60]]}
  lean: {curve: [[0, -7], [6, -6], [13, -2.5], [20, 2], [28, 4.5], [40, 5]]}

emitters:
  - name: funnel
    shape: {type: disc, position: [-7, 0.2, 0], radius: 1.5}
    rate: 14_000
    life: {min: 4, max: 6}
    radius: {min: 0.2, max: 0.4}
    radius_over_life: [[0, 0.7], [0.5, 1.5], [0.7, 3], [1, 7]]
    opacity: 0.16
    opacity_over_life: [[0, 0], [0.05, 1], [0.8, 0.8], [1, 0]]
    color_over_life: [[0, "#a08468"], [0.3, "#b4aea8"], [0.8, "#70747f"]]
    rules:
      force: |
        float height = position.y;
        vec3 middle = vec3(lean(height) + sin(0.2 * height - time), height, 0);
        vec3 outward = normalize(position - middle);
        float away = distance(position, middle);
        // Each particle keeps to its own layer of the wall.
        float wall = width(height) * mix(0.6, 1.15, rand(0));
        vec3 wind = swirl * cross(vec3(0, 1, 0), outward) * min(away / 4, 1)
                  + 4 * (wall - away) * outward
                  + vec3(0, lift * (1 - smoothstep(28, 41, height)), 0)
                  + (2 + 0.12 * height) * curl_noise(position / 4, time / 2);
        acceleration += 6 * (wind - velocity);

  # The skirt of dust that the funnel throws out along the ground.
  - name: skirt
    shape: {type: disc, position: [-7, 0.2, 0], radius: 4}
    rate: 5000
    life: {min: 1, max: 3}
    radius: {min: 0.12, max: 0.3}
    radius_over_life: [[0, 0.7], [1, 2]]
    opacity: 0.2
    opacity_over_life: [[0, 0], [0.1, 1], [1, 0]]
    color: {min: "#6e533a", max: "#a98a66"}
    rules:
      birth: |
        vec3 outward = normalize(position - vec3(lean(0), position.y, 0));
        velocity = 0.9 * swirl * cross(vec3(0, 1, 0), outward) * rand(0) + vec3(0, lift * rand(1), 0);
      force: "acceleration += 12 * curl_noise(position / 3, time) - 1.2 * velocity;"

colliders:
  - {type: plane, preview: {color: "#464427"}}

camera: {position: [0, 3, 72], target: [0, 17, 0], focal_length: 36}
preview:
  background: "#070c18"
  horizon: "#b9a584"
  sun: [-1, 0.3, 0.25]
  sunlight: [3.6, 2.7, 1.7]
  ambient: [0.22, 0.26, 0.36]

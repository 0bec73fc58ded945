# The Lorenz attractor. It shows rules: a few lines that give particles a law of your own.
#   motes run lorenz.yaml --frames 480 --out lorenz.png
motes: 1
time: {step_rate: 120}

# Rules read these by name. Try --set parameters.rho=15, at which the chaos ends.
parameters:
  sigma: 10
  rho: 28
  beta: 2.6666667
  pace: 0.5                       # the equations' time in each second
  # A curve is called as a function. This one gives a colour for each speed.
  tint: {curve: [[10, [0.03, 0.15, 1]], [32, [0.35, 0.1, 0.9]], [50, [1, 0.16, 0.25]], [75, [1.6, 0.5, 0.05]], [110, [3, 1.6, 0.4]]]}

emitters:
  - name: tracers
    count: 30_000
    shape: {type: box, position: [0, 25, 0], size: [30, 30, 30]}
    preview: {style: glow, brightness: 2.5}
    rules:
      # The particle will move in a straight line for the next step. The mean slope of a Runge-Kutta
      # step makes that line end on the true path; the slope where it stands would drift off it.
      step: |
        vec3 lorenz(vec3 p) {     // Lorenz's z is up, so it is our y
          return pace * vec3(sigma * (p.z - p.x), p.x * p.z - beta * p.y, p.x * (rho - p.y) - p.z);
        }
        vec3 a = lorenz(position);
        vec3 b = lorenz(position + a * dt / 2);
        vec3 c = lorenz(position + b * dt / 2);
        vec3 d = lorenz(position + c * dt);
        velocity = (a + 2 * b + 2 * c + d) / 6;
      draw: "color = tint(length(velocity));"

camera: {position: [-52, 30, 84], target: [1, 25, 0.6], focal_length: 38}
preview: {shutter: 0.03, bloom: 0.3, background: [0.002, 0.002, 0.006]}

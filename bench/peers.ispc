// The ballistic scene and the fountain of peers.c, with each particle in registers for 1, 4 or 8
// steps. Ranges are whole cache lines.

struct Peer {
    uniform float *uniform x, *uniform y, *uniform z, *uniform vx, *uniform vy, *uniform vz;
    uniform int32 *uniform death_step;
    uniform uint64 count; // ISPC's own size_t has 32 bits
    uniform int32 step;
};

static const uniform float step_length = 1.0f / 60;
static const uniform float keep = 0.998334721f; // exp(-0.1 / 60)
static const uniform float fall = -9.81f / 60;
static const uniform float restitution = 0.5f, friction = 0.2f;
static const uniform int ahead = 256;

static inline void fly(uniform float xs[], uniform float vs[], uniform int at, uniform float gain,
                       uniform int steps) {
    prefetch_l1(xs + at + ahead);
    prefetch_l1(vs + at + ahead);
    float x = xs[at + programIndex], v = vs[at + programIndex];
    for (uniform int s = 0; s < steps; s++) {
        v = v * keep + gain;
        x += v * step_length;
    }
    xs[at + programIndex] = x;
    vs[at + programIndex] = v;
}

static inline void ballistic(uniform Peer p, uniform int first, uniform int end,
                             uniform int steps) {
    for (uniform int at = first; at < end; at += programCount) {
        fly(p.x, p.vx, at, 0, steps);
        fly(p.y, p.vy, at, fall, steps);
        fly(p.z, p.vz, at, 0, steps);
    }
}

static inline uint32 mix(uint32 h) {
    h = (h ^ h >> 16) * 0x7feb352du;
    h = (h ^ h >> 15) * 0x846ca68bu;
    return h ^ h >> 16;
}

static inline float between(uint32 bits, uniform float low, uniform float high) {
    return low + (high - low) / 65536 * (float)(int32)(bits & 0xffff);
}

static inline void fountain(uniform Peer p, uniform int first, uniform int end, uniform int steps) {
    for (uniform int at = first; at < end; at += programCount) {
        const int i = at + programIndex;
        float x = p.x[i], y = p.y[i], z = p.z[i], vx = p.vx[i], vy = p.vy[i], vz = p.vz[i];
        int32 death = p.death_step[i];
        for (uniform int s = 1; s <= steps; s++) {
            vx *= keep;
            vy = vy * keep + fall;
            vz *= keep;
            y += vy * step_length;
            float slowing = friction * (1 + restitution) * rsqrt_fast(vx * vx + vz * vz + 1e-12f);
            float kept = select(y < 0, max(1 + slowing * vy, 0.0f), 1.0f);
            vx *= kept;
            vy = select(y < 0, -restitution * vy, vy);
            vz *= kept;
            x += vx * step_length;
            y = max(y, 0.0f);
            z += vz * step_length;

            const bool dead = death == p.step + s;
            if (any(dead)) {
                const uint32 a = mix((uint32)i + (uniform uint32)(p.step + s) * 0x9e3779b9u);
                const uint32 b = mix(a);
                x = select(dead, 0.0f, x);
                y = select(dead, 1.0f, y);
                z = select(dead, 0.0f, z);
                vx = select(dead, between(a, -2, 2), vx);
                vy = select(dead, between(a >> 16, 8, 12), vy);
                vz = select(dead, between(b, -2, 2), vz);
                death = select(dead, death + (int32)between(b >> 16, 120.5f, 240.5f), death);
                p.death_step[i] = death;
            }
        }
        p.x[i] = x;
        p.y[i] = y;
        p.z[i] = z;
        p.vx[i] = vx;
        p.vy[i] = vy;
        p.vz[i] = vz;
    }
}

// Each number of steps gets a loop of its own, unrolled.
#define EXPORT(name, pass)                                                                         \
    export void name(const uniform Peer *uniform peer, uniform int first, uniform int end,         \
                     uniform int steps) {                                                          \
        if (steps == 8) {                                                                          \
            pass(*peer, first, end, 8);                                                            \
        } else if (steps == 4) {                                                                   \
            pass(*peer, first, end, 4);                                                            \
        } else {                                                                                   \
            pass(*peer, first, end, 1);                                                            \
        }                                                                                          \
    }

EXPORT(motes_ispc_ballistic, ballistic)
EXPORT(motes_ispc_fountain, fountain)

/* Each pass counts the pixels that it touches. When that is too many, the next frame draws only a
 * share of the particles, picked by id so that they do not flicker. */
#include "io/render/streak.h"
#include "view/canvas.h"

#include <math.h>
#include <stdlib.h>

enum {
    BATCH = 4096,
    LOOKAHEAD = 12, /* particles, for fetching their pixels */
    MOST_DABS = 16  /* along one streak */
};

static const float allowances[VIEW_PASSES] = {4e6F, 3e6F, 2.5e6F}; /* of work in a frame */
static const float pi = 3.14159265F;
static const float depth_margin = 0.995F; /* a particle shows on the surface that it lies on */
static const float most_light = 1e6F;

typedef struct view_batch {
    uint64_t id[BATCH];
    motes_vec3 position[BATCH], velocity[BATCH], draw_velocity[BATCH], color[BATCH];
    float radius[BATCH], opacity[BATCH], age[BATCH];
    view_light spots[BATCH];
    uint16_t kept[BATCH];
} view_batch;

typedef struct pen {
    view_canvas *canvas;
    view_pass pass;
    float share;
    float gain; /* from radius squared to area, and making up for those left out */
    double work;
    int dabs; /* that a glowing particle may take; 0 for a single pixel */
    motes_appearance looks;
    bool are_points; /* the emitter gives them no radius */
} pen;

/* A particle in the picture. */
typedef struct spot {
    view_light color;
    motes_vec3 at; /* in pixels, and depth */
    float radius;  /* pixels */
    float opacity;
} spot;

typedef struct box {
    int left, top, right, bottom;
} box;

/* The pixels around a disc, or none once the pass is far over its allowance. */
static box claim(pen *p, view_layer layer, float x, float y, float radius) {
    const float width = (float)layer.width;
    const float height = (float)layer.height;
    const box b = {(int)view_clamp(x - radius + 0.5F, 0, width),
                   (int)view_clamp(y - radius + 0.5F, 0, height),
                   (int)view_clamp(x + radius + 0.5F, 0, width),
                   (int)view_clamp(y + radius + 0.5F, 0, height)};
    p->work += (3 + (b.right - b.left) * (b.bottom - b.top));
    return p->work < 3 * allowances[p->pass] ? b : (box){0};
}

static void draw_ball(pen *p, spot s) {
    const view_canvas *c = p->canvas;
    const float radius = motes_max(s.radius, 0.75F); /* enough to cover a pixel wherever it is */
    const float per_pixel = 1 / radius;
    const float bulge = radius * s.at.z / c->lens.scale;
    const box b = claim(p, c->pixels, s.at.x, s.at.y, radius);
    for (int y = b.top; y < b.bottom; y++) {
        const float v = ((float)y + 0.5F - s.at.y) * per_pixel;
        for (int x = b.left; x < b.right; x++) {
            const float u = ((float)x + 0.5F - s.at.x) * per_pixel;
            const float inside = 1 - u * u - v * v;
            view_light *pixel = view_at(c->pixels, x, y);
            if (inside < 0 || s.at.z - bulge > (*pixel)[3]) {
                continue;
            }
            const float w = sqrtf(inside);
            if (s.at.z - bulge * w < (*pixel)[3]) {
                *pixel = s.color * view_shade(c, vec3(u, v, -w));
                (*pixel)[3] = s.at.z - bulge * w;
            }
        }
    }
}

static void draw_puff(pen *p, spot s) {
    const view_canvas *c = p->canvas;
    const float radius = motes_max(s.radius / VIEW_COARSE, 1.5F);
    const float shrunk = s.radius / VIEW_COARSE / radius;
    const float sharpness = 1 / (radius * radius);
    const float middle_x = s.at.x / VIEW_COARSE;
    const float middle_y = s.at.y / VIEW_COARSE;
    s.color[3] = 1;
    s.color *= 1.5F * s.opacity * shrunk * shrunk / p->share;
    const box b = claim(p, c->smoke, middle_x + 0.5F, middle_y + 0.5F, radius);
    for (int y = b.top; y < b.bottom; y++) {
        const float dy = (float)y - middle_y;
        const int row = y * VIEW_COARSE < c->pixels.height ? y * VIEW_COARSE : c->pixels.height - 1;
        for (int x = b.left; x < b.right; x++) {
            const float dx = (float)x - middle_x;
            const float inside = 1 - (dx * dx + dy * dy) * sharpness;
            const int column =
                x * VIEW_COARSE < c->pixels.width ? x * VIEW_COARSE : c->pixels.width - 1;
            if (inside > 0 && s.at.z * depth_margin < (*view_at(c->pixels, column, row))[3]) {
                *view_at(c->smoke, x, y) += s.color * (inside * inside);
            }
        }
    }
}

/* Spreads `light` over a soft disc. */
static void dab(pen *p, motes_vec3 at, float radius, view_light light) {
    const bool is_small = radius < 1.5F; /* then it is shared among four pixels */
    const float sharpness = is_small ? 1 : 1 / (radius * radius);
    const box b = claim(p, p->canvas->pixels, at.x, at.y, is_small ? 1 : radius);
    for (int y = b.top; y < b.bottom; y++) {
        const float dy = fabsf((float)y + 0.5F - at.y);
        for (int x = b.left; x < b.right; x++) {
            const float dx = fabsf((float)x + 0.5F - at.x);
            const float inside = motes_max(1 - (dx * dx + dy * dy) * sharpness, 0);
            const float weight =
                is_small ? (1 - dx) * (1 - dy) : inside * inside * sharpness * (3 / pi);
            view_light *pixel = view_at(p->canvas->pixels, x, y);
            if (at.z * depth_margin < (*pixel)[3]) {
                *pixel += light * weight;
            }
        }
    }
}

/* A streak goes back along the velocity for as long as the shutter is open. */
static void draw_streak(pen *p, spot s, view_light light, size_t i) {
    const view_canvas *c = p->canvas;
    const view_batch *b = c->batch;
    const float seconds = motes_streak_seconds(c->subject->display.shutter, b->age[i],
                                               b->velocity[i], b->draw_velocity[i]);
    const motes_vec3 seen =
        view_from_eye(&c->lens, vec3_along(b->position[i], b->draw_velocity[i], -seconds));
    const motes_vec3 back =
        seen.z > c->lens.near ? vec3_sub(view_project(&c->lens, seen), s.at) : vec3(0, 0, 0);
    const float length = sqrtf(back.x * back.x + back.y * back.y);
    const float gap = motes_max(s.radius, 1.2F);
    const int dabs = (int)view_clamp(length / gap + 1, 1, (float)p->dabs);
    for (int d = 0; d < dabs; d++) {
        dab(p, vec3_along(s.at, back, (float)d * gap / motes_max(length, gap)), s.radius,
            light * (1 / (float)dabs));
    }
}

static bool is_within(view_layer layer, float x, float y) {
    return x >= 0 && x < (float)layer.width && y >= 0 && y < (float)layer.height;
}

static void draw_glow(pen *p, spot s, size_t i) {
    const view_canvas *c = p->canvas;
    view_light light = s.color * motes_min(p->gain * s.radius * s.radius * s.opacity, most_light);
    view_light *pixel =
        is_within(c->pixels, s.at.x, s.at.y) ? view_at(c->pixels, (int)s.at.x, (int)s.at.y) : NULL;
    const bool is_seen = pixel && s.at.z * depth_margin < (*pixel)[3];
    if (is_seen) {
        const int column = ((int)s.at.x + VIEW_COARSE / 2) / VIEW_COARSE;
        const int row = ((int)s.at.y + VIEW_COARSE / 2) / VIEW_COARSE;
        *view_at(c->halo, column, row) += light;
        if (c->has_smoke) { /* it has no depth, so sparks shine through what it will take away */
            light *= 1 / motes_max((*view_at(c->veil, column, row))[3], 0.2F);
        }
    }
    if (p->dabs > 0) {
        draw_streak(p, s, light, i);
    } else if (s.radius >= 1.5F) {
        dab(p, s.at, s.radius, light);
    } else if (is_seen) {
        *pixel += light;
    }
}

/* From deep blue at rest to near white at the top speed. */
static view_light color_of_speed(float share) {
    const float t = motes_min(share, 1);
    const view_light terms[] = {
        {0.7F, 0.1F, 0.02F, 0}, {1, 0.5F, 0, 0}, {1.2F, 1.1F, 0, 0}, {0, 0, 0.6F, 0}};
    return terms[0] + t * (terms[1] + t * (terms[2] + t * terms[3]));
}

/* Lists the particles to draw, each with its x, y, depth and radius in the picture. This is
 * view_project on all three axes at once. */
static size_t project(const pen *p, size_t count) {
    view_batch *b = p->canvas->batch;
    const view_lens lens = p->canvas->lens;
    const view_light per_x = {lens.right.x, lens.down.x, lens.ahead.x, 0};
    const view_light per_y = {lens.right.y, lens.down.y, lens.ahead.y, 0};
    const view_light per_z = {lens.right.z, lens.down.z, lens.ahead.z, 0};
    const view_light middle = {lens.middle_x, lens.middle_y, 0, 0};
    const float least_radius = p->are_points ? p->canvas->subject->display.point_radius : 0;
    const uint64_t threshold = (uint64_t)(p->share * 4294967296.0F);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const motes_vec3 *at = &b->position[i];
        const view_light seen = per_x * (at->x - lens.eye.x) + per_y * (at->y - lens.eye.y) +
                                per_z * (at->z - lens.eye.z);
        const float zoom = lens.scale / seen[2];
        const view_light flat = middle + seen * zoom;
        b->spots[kept] =
            (view_light){flat[0], flat[1], seen[2], (b->radius[i] + least_radius) * zoom};
        b->kept[kept] = (uint16_t)i;
        /* With a share of 1 the ids are stale, and all pass. */
        kept += (b->id[i] * 0x9e3779b97f4a7c15U >> 32 < threshold) & (seen[2] > lens.near);
    }
    return kept;
}

static void draw_batch(pen *p, size_t count) {
    const view_canvas *c = p->canvas;
    const view_batch *b = c->batch;
    const size_t kept = project(p, count);
    const view_light tint = view_light_of(p->looks.color, 0);
    const float per_speed = 1 / (c->subject->display.top_speed + 1e-15F);
    for (size_t k = 0; k < kept; k++) {
        const view_light ahead = b->spots[k + LOOKAHEAD < kept ? k + LOOKAHEAD : k];
        if (is_within(c->pixels, ahead[0], ahead[1])) {
            __builtin_prefetch(view_at(c->pixels, (int)ahead[0], (int)ahead[1]));
        }
        const size_t i = b->kept[k];
        const view_light color =
            p->looks.style == MOTES_STYLE_SPEED
                ? color_of_speed(sqrtf(vec3_dot(b->velocity[i], b->velocity[i])) * per_speed)
                : view_light_of(b->color[i], 0);
        const view_light at = b->spots[k];
        const spot s = {color * tint, vec3(at[0], at[1], at[2]), at[3], b->opacity[i]};
        if (p->pass == VIEW_GLOW) {
            draw_glow(p, s, i);
        } else if (p->pass == VIEW_SMOKE) {
            draw_puff(p, s);
        } else {
            draw_ball(p, s);
        }
    }
    p->work += (double)count * p->share;
}

static motes_status draw_emitter(pen *p, motes_emitter emitter, motes_draw_mode mode) {
    const motes_world *world = p->canvas->subject->world;
    view_batch *b = p->canvas->batch;
    motes_emitter_def def = {.size = sizeof def};
    MOTES_TRY(motes_emitter_get(world, emitter, &def));
    p->are_points = def.radius.max == 0 && p->pass == VIEW_GLOW;

    const bool by_speed = p->looks.style == MOTES_STYLE_SPEED;
    const struct {
        bool is_needed;
        motes_column column;
    } all[] = {{true, {MOTES_DRAW_POSITION, 0, b->position}},
               {true, {MOTES_DRAW_RADIUS, 0, b->radius}},
               {true, {MOTES_DRAW_OPACITY, 0, b->opacity}},
               {!by_speed, {MOTES_DRAW_COLOR, 0, b->color}},
               {by_speed || p->dabs > 0, {MOTES_VELOCITY, 0, b->velocity}},
               {p->dabs > 0, {MOTES_DRAW_VELOCITY, 0, b->draw_velocity}},
               {p->dabs > 0, {MOTES_AGE, 0, b->age}},
               {p->share < 1, {MOTES_ID, 0, b->id}}};
    motes_column columns[MOTES_COUNT_OF(all)];
    size_t used = 0;
    for (size_t i = 0; i < MOTES_COUNT_OF(all); i++) {
        columns[used] = all[i].column;
        used += all[i].is_needed;
    }
    motes_query query;
    motes_query_init(&query, sizeof query);
    query.emitter = emitter;
    query.draw_mode = mode;
    query.count = BATCH;
    for (uint64_t count = BATCH; count == BATCH; query.first += BATCH) {
        MOTES_TRY(motes_particles_read(world, &query, columns, used, &count));
        draw_batch(p, (size_t)count);
    }
    return MOTES_OK;
}

static view_pass pass_of(uint32_t style) {
    switch (style) {
    case MOTES_STYLE_SPEED:
    case MOTES_STYLE_GLOW:
        return VIEW_GLOW;
    case MOTES_STYLE_SMOKE:
        return VIEW_SMOKE;
    case MOTES_STYLE_HIDDEN:
        return VIEW_PASSES;
    default:
        return VIEW_SOLIDS;
    }
}

motes_status view_draw_particles(view_canvas *canvas, view_pass pass, motes_draw_mode mode) {
    const view_subject *subject = canvas->subject;
    const float allowance = allowances[pass];
    if (!canvas->batch && !(canvas->batch = calloc(1, sizeof *canvas->batch))) {
        return MOTES_FAIL_MEMORY("the picture");
    }
    motes_world_stats stats = {.size = sizeof stats};
    MOTES_TRY(motes_world_get_stats(subject->world, &stats));
    pen p = {canvas, pass, canvas->shares[pass], pi / canvas->shares[pass],
             .looks.size = sizeof p.looks};
    if (pass == VIEW_GLOW) { /* a small dab counts for 7 */
        p.dabs = (int)motes_min(allowance / (8 * (float)stats.particles + 1), MOST_DABS);
    }
    motes_emitter emitter;
    for (uint32_t i = 0; (emitter = motes_world_emitter(subject->world, i)).id != 0; i++) {
        MOTES_TRY(motes_scene_get_appearance(subject->scene, emitter.id, &p.looks));
        MOTES_TRY(pass_of(p.looks.style) == pass ? draw_emitter(&p, emitter, mode) : MOTES_OK);
    }
    if (pass == VIEW_SMOKE) {
        canvas->has_smoke = p.work > 0;
    }
    const float affordable = view_clamp(p.share * allowance / ((float)p.work + 1), 1e-5F, 1);
    if (fabsf(affordable - p.share) > 0.2F * p.share || (affordable == 1 && p.share < 1)) {
        canvas->shares[pass] = affordable;
        canvas->is_settled = false;
    }
    return MOTES_OK;
}

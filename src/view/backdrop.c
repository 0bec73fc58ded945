/* The sky and the colliders. */
#include "base/quat.h"
#include "view/canvas.h"

#include <math.h>
#include <string.h>

static const float far_away = 1e30F;
static const view_light grid_light = {0.034F, 0.026F, 0.02F, 0};

/* Through the middle of a pixel to a depth of 1, as seen from the eye. */
static motes_vec3 ray_of(const view_lens *lens, int x, int y) {
    const float step = 1 / lens->scale;
    return vec3(((float)x + 0.5F - lens->middle_x) * step,
                ((float)y + 0.5F - lens->middle_y) * step, 1);
}

static void draw_sky(const view_canvas *c, view_layer layer) {
    const view_light horizon = view_light_of(c->subject->display.horizon, 0);
    const view_light zenith = view_light_of(c->subject->display.background, 0);
    const motes_vec3 up = view_turn(&c->lens, vec3(0, 1, 0));
    for (int y = 0; y < layer.height; y++) {
        const float rise = vec3_dot(vec3_unit(ray_of(&c->lens, layer.width / 2, y)), up);
        const float haze = expf(-7 * fabsf(rise));
        view_light light = zenith + (horizon - zenith) * haze;
        light[3] = far_away;
        for (int x = 0; x < layer.width; x++) {
            *view_at(layer, x, y) = light;
        }
    }
}

/* How much of a pixel lies on a line. Both are in units of the lines' spacing. */
static float on_line(float place, float sharpness) {
    const float shift = 12582912; /* adding it rounds to a whole number */
    const float off = fabsf(place - ((place + shift) - shift));
    const float cover = 1 - off * sharpness;
    return (cover + fabsf(cover)) * view_clamp(0.02F * sharpness - 0.05F, 0, 0.5F);
}

/* It is seen only from its open side, and has a grid that fades into the distance. */
static void draw_plane(const view_canvas *c, view_layer layer, motes_vec3 point, motes_vec3 normal,
                       motes_vec3 color) {
    const view_lens *lens = &c->lens;
    const motes_vec3 offset = vec3_sub(lens->eye, point);
    const float height = vec3_dot(offset, normal);
    const motes_vec3 across =
        vec3_unit(vec3_cross(normal, fabsf(normal.z) < 0.9F ? vec3(0, 0, 1) : vec3(0, 1, 0)));
    const float spacing = powf(10, floorf(log10f(lens->distance * 0.3F)));
    const motes_vec3 axes[] = {vec3_scale(across, 1 / spacing),
                               vec3_scale(vec3_cross(across, normal), 1 / spacing)};
    const motes_vec3 n = view_turn(lens, normal);
    const motes_vec3 u = view_turn(lens, axes[0]);
    const motes_vec3 v = view_turn(lens, axes[1]);
    const float u0 = vec3_dot(offset, axes[0]);
    const float v0 = vec3_dot(offset, axes[1]);
    const view_light lit = view_light_of(color, 0) * view_shade(c, n);
    const view_light horizon = view_light_of(c->subject->display.horizon, 0);
    const float fog = 0.2F / lens->distance;
    for (int y = 0; height > 0 && y < layer.height; y++) {
        for (int x = 0; x < layer.width; x++) {
            const motes_vec3 ray = ray_of(lens, x, y);
            const float approach = -vec3_dot(ray, n);
            view_light *pixel = view_at(layer, x, y);
            if (approach < 1e-6F || height >= approach * (*pixel)[3]) {
                continue;
            }
            const float slant = 1 / approach;
            const float depth = height * slant;
            const float ru = vec3_dot(ray, u);
            const float rv = vec3_dot(ray, v);
            /* How far each coordinate moves from this pixel to the next. */
            const float size = depth / lens->scale;
            const float du = fabsf(u.x + ru * slant * n.x) + fabsf(u.y + ru * slant * n.y);
            const float dv = fabsf(v.x + rv * slant * n.x) + fabsf(v.y + rv * slant * n.y);
            const float line = motes_max(on_line(u0 + depth * ru, 1 / (du * size + 1e-9F)),
                                         on_line(v0 + depth * rv, 1 / (dv * size + 1e-9F)));
            const float clear = 1 / (1 + depth * fog * depth * fog);
            *pixel = horizon + (lit + (lit * 0.4F + grid_light) * (line * clear) - horizon) * clear;
            (*pixel)[3] = depth + 2 * size * slant; /* so that it hides nothing that lies on it */
        }
    }
}

typedef struct painter {
    const view_canvas *canvas;
    view_layer layer;
    view_light color;
    bool is_container; /* then its near side is left out */
} painter;

typedef struct corner {
    view_light light;
    motes_vec3 at; /* from the eye */
} corner;

/* Narrows [from, to] to where start + slope * x is not negative. */
static void narrow(float start, float slope, float *from, float *to) {
    if (slope > 0) {
        *from = motes_max(*from, -start / slope);
    } else if (slope < 0) {
        *to = motes_min(*to, -start / slope);
    }
}

static void fill(const painter *p, corner a, corner b, corner c) {
    const view_lens *lens = &p->canvas->lens;
    const motes_vec3 pa = view_project(lens, a.at);
    const motes_vec3 pb = view_project(lens, b.at);
    const motes_vec3 pc = view_project(lens, c.at);
    const float width = (float)p->layer.width;
    const float height = (float)p->layer.height;
    const int left = (int)view_clamp(motes_min(pa.x, motes_min(pb.x, pc.x)) + 0.5F, 0, width);
    const int right = (int)view_clamp(motes_max(pa.x, motes_max(pb.x, pc.x)) + 0.5F, 0, width);
    const int top = (int)view_clamp(motes_min(pa.y, motes_min(pb.y, pc.y)) + 0.5F, 0, height);
    const int bottom = (int)view_clamp(motes_max(pa.y, motes_max(pb.y, pc.y)) + 0.5F, 0, height);
    const motes_vec3 ab = vec3_sub(pb, pa);
    const motes_vec3 ac = vec3_sub(pc, pa);
    const float per_area = 1 / (ab.x * ac.y - ab.y * ac.x);
    const motes_vec3 nearness = vec3(1 / pa.z, 1 / pb.z, 1 / pc.z);
    const float slack = -1e-4F; /* leaves no cracks between triangles */
    for (int y = top; y < bottom; y++) {
        const float dy = (float)y + 0.5F - pa.y;
        float from = (float)left - pa.x;
        float to = (float)right - pa.x;
        narrow(-dy * ac.x * per_area, ac.y * per_area, &from, &to);
        narrow(dy * ab.x * per_area, -ab.y * per_area, &from, &to);
        narrow(1 + dy * (ac.x - ab.x) * per_area, (ab.y - ac.y) * per_area, &from, &to);
        const int end = (int)view_clamp(pa.x + to + 2, (float)left, (float)right);
        for (int x = (int)view_clamp(pa.x + from - 1, (float)left, (float)right); x < end; x++) {
            const float dx = (float)x + 0.5F - pa.x;
            const float wb = (dx * ac.y - dy * ac.x) * per_area;
            const float wc = (dy * ab.x - dx * ab.y) * per_area;
            const float wa = 1 - wb - wc;
            if (!(wa >= slack && wb >= slack && wc >= slack)) {
                continue;
            }
            const float depth = 1 / vec3_dot(vec3(wa, wb, wc), nearness);
            view_light *pixel = view_at(p->layer, x, y);
            if (depth < (*pixel)[3]) {
                *pixel = a.light * wa + b.light * wb + c.light * wc;
                (*pixel)[3] = depth;
            }
        }
    }
}

static void draw_triangle(void *user, const motes_vec3 corners[3], const motes_vec3 normals[3]) {
    const painter *p = user;
    const view_lens *lens = &p->canvas->lens;
    corner given[3];
    for (int i = 0; i < 3; i++) {
        given[i].at = view_from_eye(lens, corners[i]);
    }
    const motes_vec3 flat =
        vec3_cross(vec3_sub(given[1].at, given[0].at), vec3_sub(given[2].at, given[0].at));
    const bool is_outside = vec3_dot(flat, given[0].at) < 0;
    if (is_outside && p->is_container) {
        return;
    }
    for (int i = 0; i < 3; i++) {
        const bool is_smooth = vec3_dot(normals[i], normals[i]) > 0;
        const motes_vec3 normal = vec3_unit(is_smooth ? view_turn(lens, normals[i]) : flat);
        given[i].light = p->color * view_shade(p->canvas, vec3_scale(normal, is_outside ? 1 : -1));
    }
    corner kept[4]; /* the part in front of the eye */
    int count = 0;
    for (int i = 0; i < 3; i++) {
        const corner a = given[i];
        const corner b = given[(i + 1) % 3];
        if (a.at.z > lens->near) {
            kept[count++] = a;
        }
        if ((a.at.z > lens->near) != (b.at.z > lens->near)) {
            const float t = (lens->near - a.at.z) / (b.at.z - a.at.z);
            kept[count] = (corner){a.light + (b.light - a.light) * t,
                                   vec3_along(a.at, vec3_sub(b.at, a.at), t)};
            kept[count++].at.z = lens->near;
        }
    }
    for (int i = 2; i < count; i++) {
        fill(p, kept[0], kept[i - 1], kept[i]);
    }
}

static motes_status draw_collider(const view_canvas *c, view_layer layer, uint32_t place) {
    const view_subject *subject = c->subject;
    const motes_collider collider = motes_scene_collider_at(subject->scene, place);
    const motes_collider_def *def = &c->props[place].def;
    motes_appearance looks = {.size = sizeof looks};
    MOTES_TRY(motes_scene_get_appearance(subject->scene, collider.id, &looks));
    if (looks.style == MOTES_STYLE_HIDDEN) {
        return MOTES_OK;
    }
    if (def->type == MOTES_COLLIDER_PLANE) {
        const motes_basis basis = quat_basis(def->rotation);
        draw_plane(c, layer, def->position, vec3_unit(basis_apply(&basis, def->normal)),
                   looks.color);
        return MOTES_OK;
    }
    painter p = {c, layer, view_light_of(looks.color, 0), def->container};
    return motes_scene_tessellate(subject->scene, subject->world, collider, draw_triangle, &p);
}

static motes_status draw_colliders(const view_canvas *c, view_layer layer, bool moving) {
    for (uint32_t i = 0; i < c->prop_count; i++) {
        MOTES_TRY(c->props[i].moves == moving ? draw_collider(c, layer, i) : MOTES_OK);
    }
    return MOTES_OK;
}

/* A collider that has once changed leaves the backdrop for good. */
static motes_status follow_colliders(view_canvas *c) {
    for (uint32_t i = 0; i < c->prop_count; i++) {
        view_prop *prop = &c->props[i];
        motes_collider_def def = {.size = sizeof def};
        MOTES_TRY(motes_collider_get(c->subject->world,
                                     motes_scene_collider_at(c->subject->scene, i), &def));
        /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): a false difference only redraws */
        if (!prop->moves && prop->def.size != 0 && memcmp(&def, &prop->def, sizeof def) != 0) {
            prop->moves = true;
            c->has_backdrop = false;
        }
        prop->def = def;
    }
    return MOTES_OK;
}

motes_status view_draw_backdrop(view_canvas *canvas) {
    MOTES_TRY(follow_colliders(canvas));
    if (!canvas->has_backdrop) {
        const motes_display *display = &canvas->subject->display;
        draw_sky(canvas, canvas->backdrop);
        if (display->has_ground) {
            draw_plane(canvas, canvas->backdrop, vec3(0, display->ground_height, 0), vec3(0, 1, 0),
                       display->ground_color);
        }
        MOTES_TRY(draw_colliders(canvas, canvas->backdrop, false));
        canvas->has_backdrop = true;
    }
    memcpy(canvas->pixels.at, canvas->backdrop.at, view_layer_bytes(canvas->pixels));
    return draw_colliders(canvas, canvas->pixels, true);
}

/* Which side of a plane a point is on: in doubles if that is certain, and otherwise with a sum of
 * doubles that loses nothing (Shewchuk 1997). */
#include "geometry/parts.h"

/* Parts that do not overlap, smallest first, none 0. Four determinants add 48 at most. */
typedef struct exact_sum {
    double parts[48];
    int count;
} exact_sum;

static void add(exact_sum *sum, double term) {
    int kept = 0;
    for (int i = 0; i < sum->count; i++) {
        double total = term + sum->parts[i], taken = total - term;
        double lost = (term - (total - taken)) + (sum->parts[i] - taken);
        if (lost != 0) {
            sum->parts[kept++] = lost;
        }
        term = total;
    }
    if (term != 0) {
        sum->parts[kept++] = term;
    }
    sum->count = kept;
}

/* A product of two floats is exact, and so is each half of it times a third. */
static void add_product(exact_sum *sum, float a, float b, float c) {
    double pair = (double)a * b, spread = pair * (0x1p27 + 1), high = spread - (spread - pair);
    add(sum, high * c);
    add(sum, (pair - high) * c);
}

static void add_determinant(exact_sum *sum, motes_vec3 a, motes_vec3 b, motes_vec3 c) {
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3, k = (i + 2) % 3;
        add_product(sum, vec3_axis(a, i), vec3_axis(b, j), vec3_axis(c, k));
        add_product(sum, -vec3_axis(a, i), vec3_axis(b, k), vec3_axis(c, j));
    }
}

bool motes_in_front(const motes_triangle *triangle, motes_vec3 point) {
    motes_vec3 a = triangle->corners[0], b = triangle->corners[1], c = triangle->corners[2];
    dvec u = dvec_between(a, b), v = dvec_between(a, c), w = dvec_between(a, point);
    double height = dvec_dot(dvec_cross(u, v), w);
    double magnitude = (fabs(u.y * v.z) + fabs(u.z * v.y)) * fabs(w.x) +
                       (fabs(u.z * v.x) + fabs(u.x * v.z)) * fabs(w.y) +
                       (fabs(u.x * v.y) + fabs(u.y * v.x)) * fabs(w.z);
    if (fabs(height) >= 0x1p-49 * magnitude) {
        return height > 0;
    }
    if (dvec_taxicab(dvec_between(b, point)) == 0 || dvec_taxicab(dvec_between(c, point)) == 0) {
        return false; /* a repeated point, as every unwelded mesh has many of */
    }
    exact_sum sum = {.count = 0};
    add_determinant(&sum, point, b, c);
    add_determinant(&sum, a, point, c);
    add_determinant(&sum, a, b, point);
    add_determinant(&sum, b, a, c);
    return sum.count > 0 && sum.parts[sum.count - 1] > 0;
}

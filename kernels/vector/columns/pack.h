/* Closing the gaps in columns, and opening them again. */
#include "kernels/kernels.h"
#include "kernels/vector.h"

/* The vectors of a stretch that have a lane to move, and where their lanes lie when packed. */
typedef struct packing {
    struct {
        uint32_t i, bits, place;
    } vectors[MOTES_BATCH / LANES];
    uint32_t count, kept;
} packing;

VECTOR void plan_packing(packing *p, const uint64_t *gaps, uint32_t first, uint32_t count) {
    uint32_t listed = 0, kept = p->kept;
    for (uint32_t i = first; i < count && i < first + MOTES_BATCH; i += LANES) {
        const uint32_t bits = ~mask_get(gaps, i) & lanes_below(count, i);
        p->vectors[listed].i = i;
        p->vectors[listed].bits = bits;
        p->vectors[listed].place = kept;
        listed += bits != 0;
        kept += v_count(bits);
    }
    p->count = listed;
    p->kept = kept;
}

/* `width` is a constant. The columns share each vector's order of lanes, while their next stretch
 * is fetched. */
VECTOR void pack_columns(const packing *p, float *const *to, const float *const *from,
                         uint32_t width, size_t ahead) {
    float *out[3];
    const float *in[3];
    for (uint32_t c = 0; c < width; c++) {
        out[c] = to[c];
        in[c] = from[c];
    }
    for (uint32_t v = 0, count = p->count; v < count; v++) {
        const uint32_t i = p->vectors[v].i, bits = p->vectors[v].bits, place = p->vectors[v].place;
        vf packed[3];
        for (uint32_t c = 0; c < width; c++) {
            if (ahead > 0) {
                v_prefetch((uintptr_t)(in[c] + i) + ahead * sizeof(float));
            }
            packed[c] = v_pack(v_load(in[c] + i), bits);
        }
        for (uint32_t c = 0; c < width; c++) {
            v_store(out[c] + place, packed[c]);
        }
    }
}

WIDE_KERNEL void kernel_pack(float *const *to, const float *const *from, uint32_t columns,
                             uint32_t count, const uint64_t *gaps) {
    packing p;
    p.kept = 0;
    for (uint32_t first = 0; first < count; first += MOTES_BATCH) {
        plan_packing(&p, gaps, first, count);
        const size_t ahead = first + MOTES_BATCH < count ? MOTES_BATCH : 0;
        uint32_t c = 0;
        for (; c + 3 <= columns; c += 3) {
            pack_columns(&p, to + c, from + c, 3, ahead);
        }
        for (; c < columns; c++) {
            pack_columns(&p, to + c, from + c, 1, ahead);
        }
    }
}

WIDE_KERNEL void kernel_unpack(float *const *to, const float *const *from, uint32_t columns,
                               uint32_t count, const uint64_t *gaps) {
    packing p;
    p.kept = 0;
    plan_packing(&p, gaps, 0, count);
    for (uint32_t v = 0; v < p.count; v++) {
        const uint32_t i = p.vectors[v].i, bits = p.vectors[v].bits, place = p.vectors[v].place;
        for (uint32_t c = 0; c < columns; c++) {
            v_store_where(v_mask(bits), to[c] + i, v_unpack(v_load(from[c] + place), bits));
        }
    }
}

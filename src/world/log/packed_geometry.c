#include "world/log/packed_geometry.h"

#include "base/memory.h"

size_t motes_geometry_pack(const motes_geometry_record *record, char head[MOTES_MOST_ENCODED]) {
    const uint32_t has_vectors = record->def.vectors != NULL;
    memcpy(head, &has_vectors, sizeof has_vectors);
    return (size_t)(motes_encode_fields(head + sizeof has_vectors, motes_geometry_kind.properties,
                                        &record->def) -
                    head);
}

motes_status motes_geometry_unpack(motes_bytes from, const motes_allocator *allocator,
                                   motes_unpacked_geometry *unpacked) {
    static const motes_vec3 some_vector;
    uint32_t has_vectors;
    *unpacked = (motes_unpacked_geometry){0};
    MOTES_TRY(motes_take(&from, &has_vectors, sizeof has_vectors));
    MOTES_TRY(motes_take_def(&from, motes_geometry_kind.properties, &unpacked->def,
                             sizeof unpacked->def));
    unpacked->def.vectors = has_vectors ? &some_vector : NULL;
    const size_t size = from.left;
    const void *arrays[MOTES_GEOMETRY_ARRAYS];
    uint64_t sizes[MOTES_GEOMETRY_ARRAYS], total = 0;
    motes_geometry_arrays(&unpacked->def, arrays, sizes);
    for (int a = 0; a < MOTES_GEOMETRY_ARRAYS; a++) {
        total += sizes[a] <= size ? sizes[a] : size + 1;
    }
    if (total != size) {
        return motes_error_set(MOTES_ERROR_FORMAT, "a geometry's counts do not match its %zu bytes",
                               size);
    }
    const char *block = from.at;
    if ((uintptr_t)block % sizeof(float) != 0) {
        unpacked->copy_size = size;
        unpacked->copy = motes_allocate(allocator, unpacked->copy_size, 1, "geometry");
        if (!unpacked->copy) {
            return MOTES_ERROR_MEMORY;
        }
        block = memcpy(unpacked->copy, block, unpacked->copy_size);
    }
    motes_geometry_place(&unpacked->def, block, sizes);
    return MOTES_OK;
}

void motes_unpacked_geometry_release(motes_unpacked_geometry *unpacked,
                                     const motes_allocator *allocator) {
    motes_release(allocator, unpacked->copy, unpacked->copy_size, 1);
}

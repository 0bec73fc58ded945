#include "world/log/packed_geometry.h"

#include "base/memory.h"

motes_packed_geometry motes_geometry_pack(const motes_geometry_record *record) {
    const motes_geometry_def *def = &record->def;
    return (motes_packed_geometry){
        def->type,        {def->counts[0], def->counts[1], def->counts[2]},
        def->extent,      def->vectors != NULL,
        def->point_count, def->triangle_count};
}

motes_status motes_geometry_unpack(const char *bytes, size_t size, const motes_allocator *allocator,
                                   motes_unpacked_geometry *unpacked) {
    static const motes_vec3 some_vector;
    motes_packed_geometry head = {0};
    memcpy(&head, bytes, size < sizeof head ? 0 : sizeof head);
    *unpacked = (motes_unpacked_geometry){
        .def = {.size = sizeof unpacked->def,
                .type = head.type,
                .counts = {head.counts[0], head.counts[1], head.counts[2]},
                .extent = head.extent,
                .point_count = head.point_count,
                .triangle_count = head.triangle_count,
                .vectors = head.has_vectors ? &some_vector : NULL}};
    const void *arrays[MOTES_GEOMETRY_ARRAYS];
    uint64_t sizes[MOTES_GEOMETRY_ARRAYS], total = sizeof head;
    motes_geometry_arrays(&unpacked->def, arrays, sizes);
    for (int a = 0; a < MOTES_GEOMETRY_ARRAYS; a++) {
        total += sizes[a] < size ? sizes[a] : size;
    }
    if (total != size) {
        return motes_error_set(MOTES_ERROR_FORMAT, "a geometry's counts do not match its %zu bytes",
                               size);
    }
    const char *block = bytes + sizeof head;
    if ((uintptr_t)block % sizeof(float) != 0) {
        unpacked->copy_size = size - sizeof head;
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

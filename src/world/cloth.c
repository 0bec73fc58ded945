/* Making a cloth or a chain out of particles and links. */
#include "base/float_mode.h"
#include "base/memory.h"
#include "base/sized.h"
#include "particles/search.h"
#include "world/links.h"
#include "world/state.h"

static const motes_cloth_def defaults = {.size = sizeof defaults,
                                         .columns = 2,
                                         .rows = 1,
                                         .across = {1, 0, 0},
                                         .down = {0, -1, 0},
                                         .stiffness = INFINITY,
                                         .break_impulse = INFINITY};

/* Near enough that no corner or diagonal is beyond what a link accepts. */
#define FARTHEST (MOTES_HUGE / 10)

static const motes_property properties[] = {
    MOTES_PROPERTY(motes_cloth_def, pins, MOTES_P_CHOICE, 0, 2 * MOTES_PIN_RIGHT - 1),
    MOTES_PROPERTY(motes_cloth_def, columns, MOTES_P_CHOICE, 1, MOTES_MAX_LINKS),
    MOTES_PROPERTY(motes_cloth_def, rows, MOTES_P_CHOICE, 1, MOTES_MAX_LINKS),
    MOTES_PROPERTY(motes_cloth_def, position, MOTES_P_FLOATS, -FARTHEST, FARTHEST),
    MOTES_PROPERTY(motes_cloth_def, across, MOTES_P_FLOATS, -FARTHEST, FARTHEST),
    MOTES_PROPERTY(motes_cloth_def, down, MOTES_P_FLOATS, -FARTHEST, FARTHEST),
    MOTES_PROPERTY(motes_cloth_def, stiffness, MOTES_P_FLOATS, 0, INFINITY),
    MOTES_PROPERTY(motes_cloth_def, shear, MOTES_P_FLOATS, 0, INFINITY),
    MOTES_PROPERTY(motes_cloth_def, bend, MOTES_P_FLOATS, 0, INFINITY),
    MOTES_PROPERTY(motes_cloth_def, damping, MOTES_P_FLOATS, 0, MOTES_HUGE),
    MOTES_PROPERTY(motes_cloth_def, break_impulse, MOTES_P_FLOATS, 0, INFINITY),
    {0}};

void motes_cloth_def_init(motes_cloth_def *def, size_t size) {
    motes_sized_init(def, size, &defaults, sizeof defaults);
}

typedef struct cloth_builder {
    const motes_cloth_def *cloth;
    uint64_t first_id;
    motes_link_def *links; /* null to count them */
    size_t count;
    const motes_pool *pool; /* set if a `birth` rule's fault has removed some of the particles */
} cloth_builder;

static bool is_lost(const cloth_builder *builder, uint64_t id) {
    return builder->pool && id != MOTES_LINK_WORLD &&
           !motes_pool_find(builder->pool, id, &(size_t){0});
}

static void put_link(cloth_builder *builder, const motes_link_def *def) {
    if (is_lost(builder, def->a) || is_lost(builder, def->b)) {
        return;
    }
    if (builder->links) {
        builder->links[builder->count] = *def;
    }
    builder->count++;
}

static uint32_t pins_at(const motes_cloth_def *cloth, uint32_t column, uint32_t row) {
    const uint32_t top = MOTES_PIN_TOP | MOTES_PIN_TOP_LEFT | MOTES_PIN_TOP_RIGHT;
    const uint32_t bottom = MOTES_PIN_BOTTOM | MOTES_PIN_BOTTOM_LEFT | MOTES_PIN_BOTTOM_RIGHT;
    const uint32_t left = MOTES_PIN_LEFT | MOTES_PIN_TOP_LEFT | MOTES_PIN_BOTTOM_LEFT;
    const uint32_t right = MOTES_PIN_RIGHT | MOTES_PIN_TOP_RIGHT | MOTES_PIN_BOTTOM_RIGHT;
    return cloth->pins & ~((row > 0 ? top : 0) | (row + 1 < cloth->rows ? bottom : 0) |
                           (column > 0 ? left : 0) | (column + 1 < cloth->columns ? right : 0));
}

/* Links each particle to the one so many columns to the right and rows down. */
static void link_at_offset(cloth_builder *builder, int right, uint32_t down, float stiffness) {
    const motes_cloth_def *cloth = builder->cloth;
    motes_link_def def;
    motes_link_def_init(&def, sizeof def);
    def.type = stiffness < (float)MOTES_HUGE ? MOTES_LINK_SPRING : MOTES_LINK_DISTANCE;
    def.stiffness = def.type == MOTES_LINK_SPRING ? stiffness : 0;
    def.damping = cloth->damping;
    def.break_impulse = cloth->break_impulse;
    for (uint64_t row = 0; stiffness > 0 && row + down < cloth->rows; row++) {
        for (int64_t column = right < 0 ? -right : 0;
             column < cloth->columns && column + right < cloth->columns; column++) {
            def.a = builder->first_id + row * cloth->columns + (uint64_t)column;
            def.b = builder->first_id + (row + down) * cloth->columns + (uint64_t)(column + right);
            put_link(builder, &def);
        }
    }
}

static void list_links(cloth_builder *builder) {
    const motes_cloth_def *cloth = builder->cloth;
    motes_link_def pin;
    motes_link_def_init(&pin, sizeof pin);
    pin.type = MOTES_LINK_PIN;
    builder->count = 0;
    pin.a = builder->first_id;
    for (uint32_t row = 0; row < cloth->rows; row++) {
        for (uint32_t column = 0; column < cloth->columns; column++, pin.a++) {
            if (pins_at(cloth, column, row)) {
                put_link(builder, &pin);
            }
        }
    }
    link_at_offset(builder, 1, 0, cloth->stiffness);
    link_at_offset(builder, 0, 1, cloth->stiffness);
    link_at_offset(builder, 1, 1, cloth->shear);
    link_at_offset(builder, -1, 1, cloth->shear);
    link_at_offset(builder, 2, 0, cloth->bend);
    link_at_offset(builder, 0, 2, cloth->bend);
}

static float share_of(uint32_t place, uint32_t count) {
    return count > 1 ? (float)place / (float)(count - 1) : 0;
}

/* The links' memory is reserved, so once the particles are there the links cannot fail. */
static motes_status make(motes_world *world, cloth_builder *builder, motes_vec3 *points,
                         motes_link *first_link) {
    const motes_cloth_def *cloth = builder->cloth;
    uint32_t count = cloth->columns * cloth->rows;
    for (uint32_t i = 0; i < count; i++) {
        points[i] = vec3_along(vec3_along(cloth->position, cloth->across,
                                          share_of(i % cloth->columns, cloth->columns)),
                               cloth->down, share_of(i / cloth->columns, cloth->rows));
    }
    motes_column column = {MOTES_POSITION, 0, points};
    const motes_pool *pool = &motes_emitter_find(&world->context, cloth->emitter)->pool;
    const uint32_t whole = pool->live + count;
    MOTES_TRY(motes_particles_add(world, cloth->emitter, count, &column, 1, &builder->first_id));
    builder->pool = pool->live < whole ? pool : NULL;
    list_links(builder);
    return motes_links_add(world, builder->links, builder->count, first_link);
}

static motes_status add(motes_world *world, cloth_builder *builder, motes_link *first_link) {
    MOTES_TRY(motes_check_properties("cloth", properties, builder->cloth));
    uint64_t particles = (uint64_t)builder->cloth->columns * builder->cloth->rows;
    MOTES_TRY(
        motes_check_range("cloth", "columns times rows", (double)particles, 1, MOTES_MAX_LINKS));
    motes_emitter_state *emitter = motes_emitter_find(&world->context, builder->cloth->emitter);
    if (!emitter) {
        return MOTES_ERROR_NOT_FOUND;
    }
    list_links(builder);
    MOTES_TRY(motes_links_reserve(world, builder->count));
    MOTES_TRY(motes_links_allow(world, emitter));
    size_t size = builder->count * sizeof *builder->links + (size_t)particles * sizeof(motes_vec3);
    builder->links = motes_allocate(&world->context.allocator, size, 1, "a cloth");
    if (!builder->links) {
        return MOTES_ERROR_MEMORY;
    }
    motes_status status =
        make(world, builder, (void *)(builder->links + builder->count), first_link);
    motes_release(&world->context.allocator, builder->links, size, 1);
    return status;
}

motes_status motes_cloth_add(motes_world *world, const motes_cloth_def *def, uint64_t *first_id,
                             motes_link *first_link) {
    MOTES_REQUIRE(world);
    motes_cloth_def ours = defaults;
    MOTES_TRY(motes_sized_read("motes_cloth_def", &ours, sizeof ours, def));
    cloth_builder builder = {.cloth = &ours};
    motes_float_mode host_mode = motes_float_mode_enter();
    MOTES_TRY(motes_float_mode_end(host_mode, add(world, &builder, first_link)));
    if (first_id) {
        *first_id = builder.first_id;
    }
    return MOTES_OK;
}

/* The names of user channels. */
#include "world/log/writer.h"
#include "world/state.h"

motes_status motes_world_channel(motes_world *world, const char *name, uint32_t *channel) {
    MOTES_REQUIRE(world);
    MOTES_REQUIRE(name);
    MOTES_REQUIRE(channel);
    MOTES_TRY(motes_check_name("channel", name));
    for (uint32_t number = 0; number < MOTES_MAX_CHANNELS; number++) {
        char *known = world->channel_names[number];
        if (known[0] == 0) {
            memcpy(known, name, strlen(name) + 1);
            motes_log_bytes(world, MOTES_LOG_CHANNEL, 0, known, MOTES_CHANNEL_NAME_SIZE);
        }
        if (strcmp(known, name) == 0) {
            *channel = number;
            return MOTES_OK;
        }
    }
    return motes_error_set(MOTES_ERROR_CAPACITY,
                           "a world has at most %d channels, so there is no room for '%s'",
                           MOTES_MAX_CHANNELS, name);
}

const char *motes_world_channel_name(const motes_world *world, uint32_t channel) {
    bool made = world && channel < MOTES_MAX_CHANNELS && world->channel_names[channel][0];
    return made ? world->channel_names[channel] : NULL;
}

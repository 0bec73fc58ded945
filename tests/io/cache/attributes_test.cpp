// What the writers rely on in the core's description of attributes.
#include "io/scratch.hpp"

#include <map>
#include <string>

TEST_CASE("attributes keep the file slots that 0.1.0's shards store, and leave no gap") {
    std::map<int32_t, std::string> names;
    for (uint32_t number = 0; number < MOTES_CHANNEL + MOTES_MAX_CHANNELS; number++) {
        motes_attribute_description about;
        if (!motes_attribute_describe(number, &about) || about.file_slot < 0) {
            continue;
        }
        INFO(about.name);
        CHECK(names.emplace(about.file_slot, about.name).second);
        for (const char *name : about.file_names) {
            CHECK((name != nullptr) == (number < MOTES_CHANNEL));
        }
        const bool is_scalar =
            about.quantity == MOTES_QUANTITY_PLAIN || about.quantity == MOTES_QUANTITY_LENGTH;
        CHECK(about.width == (is_scalar                                   ? 1U
                              : about.quantity == MOTES_QUANTITY_ROTATION ? 4U
                                                                          : 3U));
    }
    CHECK(names.size() <= 32);
    CHECK(names.rbegin()->first + 1 == static_cast<int32_t>(names.size()));
    std::string order;
    for (int32_t slot = 0; slot < 19; slot++) {
        order += names[slot] == "channel" ? "+ " : names[slot] + " ";
    }
    CHECK(order == "position velocity id age life radius mass + + + + + + + + heading orientation "
                   "color opacity ");
}

TEST_CASE("an attribute is described as the header documents it") {
    motes_attribute_description about;
    REQUIRE(motes_attribute_describe(MOTES_DRAW_RGBA8, &about));
    CHECK(std::string(about.name) == "draw_rgba8");
    CHECK(about.type == MOTES_VALUE_UINT8);
    CHECK(about.width == 4);
    CHECK(about.access == MOTES_READABLE);
    CHECK(about.file_slot == -1);
    REQUIRE(motes_attribute_describe(MOTES_RADIUS, &about));
    CHECK(about.drawn == MOTES_DRAW_RADIUS);
    CHECK(std::string(about.file_names[MOTES_NAMING_BGEO]) == "pscale");
    CHECK_FALSE(motes_attribute_describe(MOTES_CHANNEL - 1, &about));
    CHECK_FALSE(motes_attribute_describe(MOTES_CHANNEL + MOTES_MAX_CHANNELS, &about));
    CHECK_FALSE(motes_attribute_describe(UINT32_MAX, &about));
    CHECK_FALSE(motes_attribute_describe(MOTES_ID, nullptr));
}

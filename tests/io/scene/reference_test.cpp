// Generates the key reference in docs/scenes.md from the parser's tables.
#include "io/scratch.hpp"

extern "C" {
#include "io/scene/scene.h"
}

namespace {

template <typename Type>
Type at(const char *value) {
    return *reinterpret_cast<const Type *>(value);
}

template <typename Type>
std::string shown(Type value) {
    std::ostringstream text;
    text << value;
    return text.str();
}

template <typename Type>
std::string three(const char *values) {
    return "[" + shown(at<Type>(values)) + ", " + shown(at<Type>(values + sizeof(Type))) + ", " +
           shown(at<Type>(values + 2 * sizeof(Type))) + "]";
}

std::string choices(const motes_scene_key &key, uint32_t mask) {
    std::string list;
    for (uint32_t i = 0; key.choices[i] != nullptr; i++) {
        if ((mask & MOTES_TYPE_BIT(i)) != 0) {
            list.append(list.empty() ? "`" : ", `").append(key.choices[i]).append("`");
        }
    }
    return list;
}

// What the key takes, and its default.
std::pair<std::string, std::string> describe(const motes_scene_key &key, const char *value) {
    switch (key.kind) {
    case MOTES_KIND_FLAG:
        return {"`true`, `false`", at<uint32_t>(value) != 0 ? "true" : "false"};
    case MOTES_KIND_CHOICE:
        return {choices(key, UINT32_MAX), key.choices[at<uint32_t>(value)]};
    case MOTES_KIND_TEXT:
        return {"text", ""};
    case MOTES_KIND_INT32:
        return {"integer", shown(at<int32_t>(value))};
    case MOTES_KIND_UINT32:
        return {"count", shown(at<uint32_t>(value))};
    case MOTES_KIND_UINT64:
        return {"count", shown(at<uint64_t>(value))};
    case MOTES_KIND_FLOAT:
        return {"number", shown(at<float>(value) * (key.degrees ? 57.29578F : 1))};
    case MOTES_KIND_DOUBLE:
        return {"number", shown(at<double>(value))};
    case MOTES_KIND_MILLISECONDS:
        return {"number", shown(1000 * at<double>(value))};
    case MOTES_KIND_BUDGET:
        return {"number, `auto`",
                at<double>(value) == MOTES_BUDGET_AUTO ? "auto" : shown(1000 * at<double>(value))};
    case MOTES_KIND_RATIO:
        return {"rate",
                shown(1.0 * at<motes_ratio>(value).numerator / at<motes_ratio>(value).denominator)};
    case MOTES_KIND_VEC3:
        return {"vector", three<float>(value)};
    case MOTES_KIND_RANGE:
        return {"number or range", shown(at<motes_range>(value).min)};
    case MOTES_KIND_VEC3_RANGE:
        return {"vector or range", three<float>(value)};
    case MOTES_KIND_COLOR_RANGE:
        return {"colour or range", three<float>(value)};
    case MOTES_KIND_CHOICES:
        return {"any of " + choices(key, UINT32_MAX), ""};
    case MOTES_KIND_COUNTS:
        return {"three counts", three<uint32_t>(value)};
    case MOTES_KIND_DOUBLES:
        return {"vector", three<double>(value)};
    case MOTES_KIND_FACTORS:
        return {"number or vector", shown(at<float>(value))};
    case MOTES_KIND_WIDE_FACTORS:
        return {"number or vector", shown(at<double>(value))};
    case MOTES_KIND_COLOR:
        return {"colour", three<float>(value)};
    case MOTES_KIND_ROTATION:
        return {"rotation", three<float>(value)};
    case MOTES_KIND_CURVE:
        return {"curve", ""};
    case MOTES_KIND_COLOR_CURVE:
        return {"curve of colours", ""};
    case MOTES_KIND_NODE:
        return {key.takes, ""};
    case MOTES_KIND_MAP:
        return {key.takes != nullptr ? key.takes : "map", ""};
    case MOTES_KIND_LIST:
        return {"list", ""};
    }
    return {};
}

std::string row(const motes_section &section, const motes_scene_key &key, const char *defaults) {
    auto [takes, fallback] = describe(key, defaults + key.offset);
    if (key.required || key.fallback != nullptr) {
        fallback = key.required ? "required" : key.fallback;
    } else if (!fallback.empty()) {
        fallback = "`" + fallback + "`";
    }
    const std::string only = key.types != 0 ? choices(*section.keys, key.types) + " only. " : "";
    return "| `" + std::string(key.name) + "` | " + takes + (key.animated ? ", keys" : "") + " | " +
           fallback + " | " + only + key.doc + " |\n";
}

// The section of a list describes each item, and that of a node each of its named entries.
const char *item_of(const motes_scene_key &key) {
    if (key.kind == MOTES_KIND_NODE) {
        return ".NAME";
    }
    return key.kind == MOTES_KIND_LIST ? ".N" : "";
}

// A map's keys fill its parent's struct, so they take its `defaults`.
std::string reference(const motes_section &section, const std::string &path, const char *defaults) {
    std::vector<char> own(section.size);
    if (section.init != nullptr) {
        section.init(own.data());
    }
    defaults = own.empty() ? defaults : own.data();
    std::string table = "\n### " + (path.empty() ? "Top level" : "`" + path + "`") +
                        "\n\n| Key | Takes | Default | Meaning |\n|---|---|---|---|\n";
    std::string below;
    for (const motes_scene_key *key = section.keys; key->name != nullptr; key++) {
        table += row(section, *key, defaults);
        const bool is_listed = &section == &motes_effect_section; // as an emitter's shape
        if (key->section != nullptr && !is_listed) {
            below +=
                reference(*key->section,
                          path + (path.empty() ? "" : ".") + key->name + item_of(*key), defaults);
        }
    }
    return table + below;
}

} // namespace

TEST_CASE("docs/scenes.md lists the keys that the parser takes") {
    const std::string path = MOTES_SOURCE_DIR "/docs/scenes.md";
    const std::string marker =
        "<!-- The rest is generated from the tables in src/io/scene/keys. -->\n";
    const std::string page = read_file(path);
    const size_t start = page.find(marker);
    REQUIRE(start != std::string::npos);
    const std::string fresh =
        page.substr(0, start) + marker + reference(motes_scene_section, "", "");
    if (std::getenv("MOTES_UPDATE_DOCS") != nullptr) {
        std::ofstream(path, std::ios::binary) << fresh;
    }
    INFO("To refresh the page, run this test with MOTES_UPDATE_DOCS=1");
    const bool is_current = read_file(path) == fresh;
    CHECK(is_current);
}

TEST_CASE("the scenes that ship, and the one in the manual, load") {
    const std::string page = read_file(MOTES_SOURCE_DIR "/docs/scenes.md");
    const size_t start = page.find("```yaml\n") + 8;
    load(page.substr(start, page.find("```", start) - start));
    for (const char *folder :
         {MOTES_SOURCE_DIR "/examples/scenes", MOTES_SOURCE_DIR "/bench/scenes"}) {
        for (const auto &entry : std::filesystem::directory_iterator(folder)) {
            if (entry.path().extension() == ".yaml") {
                motes_scene *scene = nullptr;
                const motes_status status =
                    motes_scene_load(entry.path().c_str(), nullptr, 0, &scene);
                INFO(motes_error_message());
                CHECK(status == MOTES_OK);
                motes_scene_destroy(scene);
            }
        }
    }
}

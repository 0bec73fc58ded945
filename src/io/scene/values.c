#include "io/scene/values.h"
#include "base/quat.h"
#include "io/util/names.h"
#include "io/util/number.h"
#include "io/util/srgb.h"

#include <motes/emitter.h>

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* One comma is more often a decimal mark. */
static bool lacks_brackets(const motes_node *node) {
    return strchr(node->text, ',') != strrchr(node->text, ',') && !strchr(node->text, '[');
}

void motes_explain_kind(const motes_node *node, const char *name, const char *wanted) {
    if (node->kind == MOTES_NODE_MAP) {
        motes_explain_at(node->place, "%s must be %s, not a map", name, wanted);
    } else if (node->kind == MOTES_NODE_LIST) {
        motes_explain_at(node->place, "%s must be %s, not a list of %u", name, wanted,
                         (unsigned)node->count);
    } else if (node->text[0] == '\0') {
        motes_explain_at(node->place, "%s must be %s, but it is empty", name, wanted);
    } else if (lacks_brackets(node) && (strchr(wanted, '[') || strstr(wanted, "list"))) {
        motes_explain_at(node->place, "%s must be %s, not '%.60s'; put it in brackets, as [%.60s]",
                         name, wanted, node->text, node->text);
    } else {
        const char *comma = strchr(node->text, ',');
        bool in_number = comma && comma[1] >= '0' && comma[1] <= '9';
        motes_explain_at(node->place, "%s must be %s, not '%.60s'%s", name, wanted, node->text,
                         in_number ? " (numbers have no commas: write 0.5 or 1_000)" : "");
    }
}

static motes_status expect(bool met, const motes_scene_key *key, const motes_node *node,
                           const char *wanted) {
    return met ? MOTES_OK : MOTES_FAIL_KIND(node, key->name, wanted);
}

/* The node's text as the parsers of numbers take it, until the end of the block. */
#define NUMBER(node) motes_in_decimal((node)->text, (char[MOTES_DECIMAL_SIZE]){0})

static bool is_word(const motes_node *node, const char *word) {
    return motes_same_word(node->text, word);
}

static motes_status bind_flag(const motes_scene_key *key, const motes_node *node, uint32_t *value) {
    *value = is_word(node, "true") || is_word(node, "yes") || is_word(node, "on");
    bool denied = is_word(node, "false") || is_word(node, "no") || is_word(node, "off");
    return expect(*value || denied, key, node, "true or false");
}

static motes_status bind_choice(const motes_scene_key *key, const motes_node *node,
                                uint32_t *value) {
    motes_names names = {.typed = node->text};
    for (uint32_t i = 0; key->choices[i]; i++) {
        if (strcmp(key->choices[i], node->text) == 0) {
            *value = i;
            return MOTES_OK;
        }
        motes_names_add(&names, key->choices[i]);
    }
    MOTES_TRY(expect(node->text[0] != '\0', key, node, "a word"));
    return MOTES_FAIL_AT(node->place, "unknown %s '%.60s'; did you mean '%s'? (valid: %s)",
                         key->name, node->text, names.nearest, names.list);
}

/* One word, or a list of them. */
static motes_status bind_choices(const motes_scene_key *key, const motes_node *node,
                                 uint32_t *bits) {
    const bool is_list = node->kind == MOTES_NODE_LIST;
    *bits = 0;
    for (node = is_list ? node->first : node; node; node = is_list ? node->next : NULL) {
        uint32_t place;
        MOTES_TRY(bind_choice(key, node, &place));
        *bits |= 1U << place;
    }
    return MOTES_OK;
}

static motes_status check_limits(const motes_scene_key *key, const motes_node *node, double value) {
    if (key->min != key->max && (value < key->min || value > key->max)) {
        return MOTES_FAIL_AT(node->place, "%s must be between %.10g and %.10g, not %s", key->name,
                             key->min, key->max, node->text);
    }
    return MOTES_OK;
}

static motes_status bind_uint32(const motes_scene_key *key, const motes_node *node,
                                uint32_t *value) {
    uint64_t wide = 0;
    bool fits = motes_parse_count(NUMBER(node), &wide) && wide <= UINT32_MAX;
    *value = (uint32_t)wide;
    MOTES_TRY(expect(fits, key, node, "a whole number from 0 to 4294967295"));
    return check_limits(key, node, *value);
}

/* As YAML, Python and JavaScript spell it. */
static bool is_infinity(const char *text) {
    text += *text == '+';
    return motes_same_word(text + (*text == '.'), "inf") || motes_same_word(text, "infinity");
}

static motes_status bind_double(const motes_scene_key *key, const motes_node *node, double *value) {
    if (key->endless && is_infinity(node->text)) {
        *value = INFINITY;
        return MOTES_OK;
    }
    MOTES_TRY(expect(motes_parse_real(NUMBER(node), value), key, node,
                     key->endless ? "a finite number or inf" : "a finite number"));
    MOTES_TRY(check_limits(key, node, *value));
    *value = key->degrees ? *value / 180 * MOTES_PI : *value;
    return MOTES_OK;
}

static motes_status bind_budget(const motes_scene_key *key, const motes_node *node, double *value) {
    if (strcmp(node->text, "auto") == 0) {
        *value = MOTES_BUDGET_AUTO;
        return MOTES_OK;
    }
    /* The core refuses every other negative number. */
    MOTES_TRY(expect(motes_parse_real(NUMBER(node), value) && *value / 1000 != MOTES_BUDGET_AUTO,
                     key, node, "auto, or a finite number that is not negative"));
    *value /= 1000;
    return MOTES_OK;
}

static motes_status bind_float(const motes_scene_key *key, const motes_node *node, float *value) {
    double wide = 0;
    MOTES_TRY(bind_double(key, node, &wide));
    MOTES_TRY(expect(isinf(wide) || fabs(wide) <= FLT_MAX, key, node, "within 3.4e38 of 0"));
    *value = (float)wide;
    return MOTES_OK;
}

static motes_status bind_three(const motes_scene_key *key, const motes_node *node, motes_kind kind,
                               size_t size, void *values) {
    MOTES_TRY(expect(node->kind == MOTES_NODE_LIST && node->count == 3, key, node,
                     "three numbers, [x, y, z]"));
    motes_scene_key part = *key;
    part.kind = kind;
    for (node = node->first; node; node = node->next, values = (char *)values + size) {
        MOTES_TRY(motes_bind_value(&part, node, values));
    }
    return MOTES_OK;
}

static motes_status bind_vec3(const motes_scene_key *key, const motes_node *node,
                              motes_vec3 *value) {
    return bind_three(key, node, MOTES_KIND_FLOAT, sizeof(float), value);
}

static motes_status bind_factors(const motes_scene_key *key, const motes_node *node,
                                 motes_kind kind, size_t size, char *values) {
    if (node->kind != MOTES_NODE_SCALAR || lacks_brackets(node)) {
        return bind_three(key, node, kind, size, values);
    }
    for (size_t axis = 0; axis < 3; axis++) {
        MOTES_TRY(motes_bind_as(kind, key->name, node, values + axis * size));
    }
    return MOTES_OK;
}

/* Light may be brighter than 1, but whole numbers this large were copied from a colour picker. */
static motes_status refuse_bytes(const motes_scene_key *key, const motes_node *node,
                                 motes_vec3 color) {
    const float most = fmaxf(color.x, fmaxf(color.y, color.z));
    bool are_bytes = most >= 64 && most <= 255;
    for (const motes_node *part = node->first; part; part = part->next) {
        are_bytes = are_bytes && !strpbrk(part->text, strchr(part->text, 'x') ? "." : ".eE");
    }
    if (!are_bytes) {
        return MOTES_OK;
    }
    const unsigned r = (unsigned)color.x, g = (unsigned)color.y, b = (unsigned)color.z;
    return MOTES_FAIL_AT(node->place,
                         "%s is linear, with 1 for white, but [%u, %u, %u] looks like 0 to 255; "
                         "write \"#%02x%02x%02x\", or [%u.0, %u.0, %u.0] for light that bright",
                         key->name, r, g, b, r, g, b, r, g, b);
}

static motes_status bind_color(const motes_scene_key *key, const motes_node *node,
                               motes_vec3 *value) {
    if (node->kind == MOTES_NODE_LIST && node->count == 3) {
        MOTES_TRY(bind_vec3(key, node, value));
        if (value->x < 0 || value->y < 0 || value->z < 0) {
            return MOTES_FAIL_AT(node->place, "%s cannot be negative", key->name);
        }
        return refuse_bytes(key, node, *value);
    }
    const char *text = node->text;
    MOTES_TRY(expect(text[0] == '#' && strspn(text + 1, "0123456789abcdefABCDEF") == 6 && !text[7],
                     key, node, "[r, g, b] or \"#rrggbb\" in quotes"));
    const unsigned long rgb = strtoul(text + 1, NULL, 16);
    *value = vec3(motes_srgb_to_linear((double)(rgb >> 16) / 255),
                  motes_srgb_to_linear((double)(rgb >> 8 & 255) / 255),
                  motes_srgb_to_linear((double)(rgb & 255) / 255));
    return MOTES_OK;
}

motes_quat motes_rotation_of(motes_vec3 degrees) {
    motes_quat rotation = quat(0, 0, 0, 1);
    for (int axis = 0; axis < 3; axis++) {
        double sine;
        double cosine;
        motes_sin_cos(vec3_axis(degrees, axis) / 720.0, &sine, &cosine);
        float part[3] = {0};
        part[axis] = (float)sine;
        rotation = quat_mul(quat(part[0], part[1], part[2], (float)cosine), rotation);
    }
    return rotation;
}

static motes_status bind_rotation(const motes_scene_key *key, const motes_node *node,
                                  motes_quat *value) {
    motes_vec3 degrees = {0};
    MOTES_TRY(bind_vec3(key, node, &degrees));
    *value = motes_rotation_of(degrees);
    return MOTES_OK;
}

/* A colour fills three curves. */
static motes_status bind_curves(const motes_scene_key *key, const motes_node *node,
                                motes_curve *curves) {
    const bool is_color = key->kind == MOTES_KIND_COLOR_CURVE;
    const char *wanted = "a list of up to 8 [share of life, value]";
    MOTES_TRY(expect(node->kind == MOTES_NODE_LIST && node->count <= MOTES_MAX_CURVE_KEYS, key,
                     node, wanted));
    for (const motes_node *pair = node->first; pair; pair = pair->next) {
        MOTES_TRY(expect(pair->kind == MOTES_NODE_LIST && pair->count == 2, key, pair, wanted));
        float at = 0;
        motes_vec3 value = {0};
        MOTES_TRY(bind_float(key, pair->first, &at));
        MOTES_TRY(is_color ? bind_color(key, pair->last, &value)
                           : bind_float(key, pair->last, &value.x));
        for (int c = 0; c < (is_color ? 3 : 1); c++) {
            curves[c].at[curves[c].count] = at;
            curves[c].value[curves[c].count++] = vec3_axis(value, c);
        }
    }
    return MOTES_OK;
}

/* A single value is both ends of its range. */
static motes_status bind_range(const motes_scene_key *key, const motes_node *node, motes_kind kind,
                               void *min, void *max) {
    const motes_node *ends[] = {node, node};
    if (node->kind == MOTES_NODE_MAP) {
        ends[0] = motes_node_find(node, "min");
        ends[1] = motes_node_find(node, "max");
        for (const motes_node *entry = node->first; entry; entry = entry->next) {
            if (strcmp(entry->key, "min") != 0 && strcmp(entry->key, "max") != 0) {
                motes_names names = {.typed = entry->key};
                motes_names_add(&names, "min");
                motes_names_add(&names, "max");
                return MOTES_FAIL_AT(entry->place, "unknown key '%.60s' in %s; did you mean '%s'?",
                                     entry->key, key->name, names.nearest);
            }
        }
        if (!ends[0] || !ends[1]) {
            return MOTES_FAIL_AT(node->place, "%s needs both min and max", key->name);
        }
    } else if (kind == MOTES_KIND_FLOAT && node->kind == MOTES_NODE_LIST) {
        return MOTES_FAIL_KIND(node, key->name, "a number or {min: ..., max: ...}");
    }
    motes_scene_key end = *key;
    end.kind = kind;
    MOTES_TRY(motes_bind_value(&end, ends[0], min));
    return motes_bind_value(&end, ends[1], max);
}

motes_status motes_bind_value(const motes_scene_key *key, const motes_node *node, void *value) {
    switch (key->kind) {
    case MOTES_KIND_FLAG:
        return bind_flag(key, node, value);
    case MOTES_KIND_CHOICE:
        return bind_choice(key, node, value);
    case MOTES_KIND_TEXT:
        *(const char **)value = node->text;
        return expect(node->text[0] != '\0' && !motes_node_is_null(node), key, node, "text");
    case MOTES_KIND_INT32:
        return expect(motes_parse_int32(NUMBER(node), value), key, node,
                      "a whole number within 2147483647 of 0");
    case MOTES_KIND_UINT32:
        return bind_uint32(key, node, value);
    case MOTES_KIND_UINT64:
        return expect(motes_parse_count(NUMBER(node), value), key, node,
                      "a whole number, at least 0 and below 2^64");
    case MOTES_KIND_FLOAT:
        return bind_float(key, node, value);
    case MOTES_KIND_DOUBLE:
        return bind_double(key, node, value);
    case MOTES_KIND_MILLISECONDS:
        MOTES_TRY(bind_double(key, node, value));
        *(double *)value /= 1000;
        return MOTES_OK;
    case MOTES_KIND_BUDGET:
        return bind_budget(key, node, value);
    case MOTES_KIND_RATIO:
        return expect(motes_parse_ratio(NUMBER(node), value), key, node,
                      "a rate such as 60, 59.94 or 60000/1001");
    case MOTES_KIND_VEC3:
        return bind_vec3(key, node, value);
    case MOTES_KIND_RANGE:
        return bind_range(key, node, MOTES_KIND_FLOAT, value, &((motes_range *)value)->max);
    case MOTES_KIND_VEC3_RANGE:
        return bind_range(key, node, MOTES_KIND_VEC3, value, &((motes_vec3_range *)value)->max);
    case MOTES_KIND_COLOR_RANGE:
        return bind_range(key, node, MOTES_KIND_COLOR, value, &((motes_vec3_range *)value)->max);
    case MOTES_KIND_CHOICES:
        return bind_choices(key, node, value);
    case MOTES_KIND_COUNTS:
        return bind_three(key, node, MOTES_KIND_UINT32, sizeof(uint32_t), value);
    case MOTES_KIND_DOUBLES:
        return bind_three(key, node, MOTES_KIND_DOUBLE, sizeof(double), value);
    case MOTES_KIND_FACTORS:
        return bind_factors(key, node, MOTES_KIND_FLOAT, sizeof(float), value);
    case MOTES_KIND_WIDE_FACTORS:
        return bind_factors(key, node, MOTES_KIND_DOUBLE, sizeof(double), value);
    case MOTES_KIND_COLOR:
        return bind_color(key, node, value);
    case MOTES_KIND_ROTATION:
        return bind_rotation(key, node, value);
    case MOTES_KIND_CURVE:
    case MOTES_KIND_COLOR_CURVE:
        return bind_curves(key, node, value);
    case MOTES_KIND_NODE:
        *(const motes_node **)value = node;
        return MOTES_OK;
    case MOTES_KIND_MAP:
    case MOTES_KIND_LIST:
        break;
    }
    return MOTES_FAIL(MOTES_ERROR_ARGUMENT, "%s is not a single value", key->name);
}

motes_status motes_bind_as(motes_kind kind, const char *name, const motes_node *node, void *value) {
    return motes_bind_value(&(motes_scene_key){.name = name, .kind = kind}, node, value);
}

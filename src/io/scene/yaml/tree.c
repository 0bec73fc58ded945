/* Builds nodes from libyaml's events. */
#include "io/scene/yaml/source.h"

#include <motes/rules.h>

#include <stdlib.h>
#include <string.h>

enum {
    MAX_NODES = 1000000, /* with aliases expanded */
    MAX_TEXT = 4096,
    MAX_ALIASED_MIB = 64, /* of text, which each copy shares but must be parsed again */
    MAX_ANCHORS = 10000,
    ANCHOR_BUCKETS = 1024
};

typedef struct anchor {
    const char *name;
    const motes_node *node;
    struct anchor *next;
} anchor;

typedef struct builder {
    yaml_parser_t parser;
    yaml_event_t event; /* the latest */
    motes_arena *arena;
    motes_yaml_source source;
    size_t last_line; /* where the latest event that had any text started */
    size_t node_count, anchor_count, aliased_size;
    bool reads_rule;  /* the value under way is that of a key such as `step` */
    const char *file; /* a copy of the source, once there has been a rule */
    anchor *anchors[ANCHOR_BUCKETS];
} builder;

static motes_location here(const builder *b) {
    return motes_yaml_place(&b->source, b->event.start_mark.line);
}

static motes_status advance(builder *b) {
    if (b->event.end_mark.index > b->event.start_mark.index) {
        b->last_line = b->event.start_mark.line;
    }
    yaml_event_delete(&b->event);
    return yaml_parser_parse(&b->parser, &b->event)
               ? MOTES_OK
               : motes_yaml_fail(&b->source, &b->parser, b->last_line);
}

static motes_status keep_text(builder *b, const yaml_char_t *text, size_t length,
                              const char **kept) {
    const int most = b->reads_rule ? MOTES_MAX_RULE_LENGTH : MAX_TEXT;
    if (length > (size_t)most) {
        return MOTES_FAIL_AT(here(b), "a %s is over the limit of %d bytes",
                             b->reads_rule ? "rule" : "value", most);
    }
    if (memchr(text, 0, length)) {
        return MOTES_FAIL_AT(here(b), "a value holds a zero byte");
    }
    *kept = motes_arena_copy(b->arena, (const char *)text, length);
    return *kept ? MOTES_OK : MOTES_FAIL_MEMORY(b->source.start.source);
}

static motes_status create(builder *b, motes_node_kind kind, int depth, motes_node **node) {
    if (depth > MOTES_MAX_DEPTH) {
        return MOTES_FAIL_AT(here(b), "nesting is over the limit of %d levels", MOTES_MAX_DEPTH);
    }
    if (++b->node_count > MAX_NODES) {
        return MOTES_FAIL_AT(here(b), "the scene is over the limit of %d values, aliases expanded",
                             MAX_NODES);
    }
    return motes_node_create(b->arena, kind, here(b), node);
}

static anchor **bucket_of(builder *b, const yaml_char_t *name) {
    uint32_t hash = 2166136261U; /* FNV-1a */
    for (; *name; name++) {
        hash = (hash ^ *name) * 16777619U;
    }
    return &b->anchors[hash % ANCHOR_BUCKETS];
}

/* An anchor has no node until its value ends, so that a value cannot hold itself. */
static motes_status begin_anchor(builder *b, const yaml_char_t *name, anchor **begun) {
    if (!name) {
        return MOTES_OK;
    }
    if (++b->anchor_count > MAX_ANCHORS) {
        return MOTES_FAIL_AT(here(b), "the scene is over the limit of %d anchors", MAX_ANCHORS);
    }
    anchor *entry = motes_arena_allocate(b->arena, sizeof *entry);
    MOTES_REQUIRE_MEMORY(entry, b->source.start.source);
    MOTES_TRY(keep_text(b, name, strlen((const char *)name), &entry->name));
    anchor **bucket = bucket_of(b, name);
    entry->next = *bucket;
    *begun = *bucket = entry;
    return MOTES_OK;
}

/* An alias is a copy, so that overriding one use leaves the others alone. */
static motes_status copy(builder *b, const motes_node *original, int depth, motes_node **node) {
    MOTES_TRY(create(b, original->kind, depth, node));
    (*node)->place = original->place;
    (*node)->text = original->text;
    (*node)->is_string = original->is_string;
    (*node)->written = original->written;
    b->aliased_size += strlen(original->text) + (original->key ? strlen(original->key) : 0);
    if (b->aliased_size > (size_t)MAX_ALIASED_MIB << 20) {
        return MOTES_FAIL_AT(here(b), "the text of the scene's aliases is over the limit of %d MiB",
                             MAX_ALIASED_MIB);
    }
    for (const motes_node *child = original->first; child; child = child->next) {
        motes_node *twin;
        MOTES_TRY(copy(b, child, depth + 1, &twin));
        twin->key = child->key;
        motes_node_append(*node, twin);
    }
    return MOTES_OK;
}

static motes_status expand_alias(builder *b, int depth, motes_node **node) {
    const char *name = (const char *)b->event.data.alias.anchor;
    const anchor *entry = *bucket_of(b, b->event.data.alias.anchor);
    while (entry && strcmp(entry->name, name) != 0) {
        entry = entry->next;
    }
    if (!entry || !entry->node) {
        return MOTES_FAIL_AT(here(b), "the alias *%.60s %s", name,
                             entry ? "is inside its own anchor" : "has no anchor before it");
    }
    return copy(b, entry->node, depth, node);
}

static motes_status add_entry(motes_node *map, motes_node *entry) {
    if (map->count == MOTES_MAX_MAP_KEYS) {
        return MOTES_FAIL_AT(entry->place, "a map is over the limit of %d keys",
                             MOTES_MAX_MAP_KEYS);
    }
    motes_node_append(map, entry);
    return MOTES_OK;
}

/* Moves the entries that `map` lacks into it. A map's own keys win, and then the earlier source. */
static motes_status merge(motes_node *map, motes_node *sources) {
    bool several = sources->kind == MOTES_NODE_LIST;
    for (motes_node *source = several ? sources->first : sources; source; source = source->next) {
        if (source->kind != MOTES_NODE_MAP) {
            return MOTES_FAIL_AT(sources->place, "<< takes a map or a list of maps");
        }
        for (motes_node *entry = source->first; entry;) {
            motes_node *next = entry->next;
            if (!motes_node_entry(map, entry->key)) {
                MOTES_TRY(add_entry(map, entry));
            }
            entry = next;
        }
    }
    return MOTES_OK;
}

static motes_status build(builder *b, int depth, motes_node **node);

static motes_status build_entry(builder *b, int depth, motes_node **entry) {
    motes_node *key;
    MOTES_TRY(build(b, depth, &key));
    if (key->kind != MOTES_NODE_SCALAR) {
        return MOTES_FAIL_AT(key->place, "a key must be a word, not a list or map");
    }
    for (int block = 0; b->event.type == YAML_SCALAR_EVENT && block < MOTES_RULE_BLOCKS; block++) {
        b->reads_rule |= strcmp(key->text, motes_rule_block_name((motes_rule_block)block)) == 0;
    }
    MOTES_TRY(build(b, depth, entry));
    b->reads_rule = false;
    (*entry)->key = key->text;
    (*entry)->place = key->place;
    return MOTES_OK;
}

static motes_status fill_map(builder *b, int depth, motes_node *map) {
    motes_node *merged = NULL;
    while (b->event.type != YAML_MAPPING_END_EVENT) {
        motes_node *entry;
        MOTES_TRY(build_entry(b, depth + 1, &entry));
        bool merges = strcmp(entry->key, "<<") == 0;
        const motes_node *earlier = merges ? merged : motes_node_entry(map, entry->key);
        if (earlier && earlier->place.line > 0) {
            return MOTES_FAIL_AT(entry->place, "repeated key '%.60s', first given on line %u",
                                 entry->key, (unsigned)earlier->place.line);
        }
        if (earlier) {
            return MOTES_FAIL_AT(entry->place, "repeated key '%.60s'", entry->key);
        }
        if (merges) {
            merged = entry;
        } else {
            MOTES_TRY(add_entry(map, entry));
        }
    }
    return merged && !motes_node_is_null(merged) ? merge(map, merged) : MOTES_OK;
}

static motes_status fill_list(builder *b, int depth, motes_node *list) {
    while (b->event.type != YAML_SEQUENCE_END_EVENT) {
        motes_node *item;
        MOTES_TRY(build(b, depth + 1, &item));
        motes_node_append(list, item);
    }
    return MOTES_OK;
}

static motes_status note_writing(builder *b, motes_node *node) {
    const yaml_event_t *event = &b->event;
    if (!b->file && b->parser.encoding == YAML_UTF8_ENCODING) {
        const size_t mark = b->source.size >= 3 && b->source.bytes[0] == 0xEF ? 3 : 0;
        b->file =
            motes_arena_copy(b->arena, (const char *)b->source.bytes + mark, b->source.size - mark);
        MOTES_REQUIRE_MEMORY(b->file, b->source.start.source);
    }
    const yaml_scalar_style_t style = event->data.scalar.style;
    /* The lines of the value, if none is joined. A block has a header, and ends on a later line. */
    size_t lines = style == YAML_FOLDED_SCALAR_STYLE;
    for (const char *c = node->text; *c; c++) {
        lines += *c == '\n';
    }
    /* Programs wrap a quoted text anywhere, but they keep the ends of its lines. */
    const bool may_be_joined =
        style == YAML_FOLDED_SCALAR_STYLE || (style != YAML_LITERAL_SCALAR_STYLE && lines == 0);
    node->written = (motes_written){
        b->file, (uint32_t)event->start_mark.line, (uint32_t)event->start_mark.column,
        may_be_joined && event->end_mark.line - event->start_mark.line > lines};
    return MOTES_OK;
}

/* Starts on a value's first event and ends on the one after its last. */
static motes_status build(builder *b, int depth, motes_node **node) {
    const yaml_event_t *event = &b->event;
    anchor *named = NULL;
    switch (event->type) {
    case YAML_ALIAS_EVENT:
        MOTES_TRY(expand_alias(b, depth, node));
        break;
    case YAML_SCALAR_EVENT:
        MOTES_TRY(begin_anchor(b, event->data.scalar.anchor, &named));
        MOTES_TRY(create(b, MOTES_NODE_SCALAR, depth, node));
        MOTES_TRY(
            keep_text(b, event->data.scalar.value, event->data.scalar.length, &(*node)->text));
        (*node)->is_string = event->data.scalar.tag
                                 ? strcmp((const char *)event->data.scalar.tag, YAML_NULL_TAG) != 0
                                 : event->data.scalar.style != YAML_PLAIN_SCALAR_STYLE;
        MOTES_TRY(b->reads_rule ? note_writing(b, *node) : MOTES_OK);
        break;
    case YAML_SEQUENCE_START_EVENT:
        MOTES_TRY(begin_anchor(b, event->data.sequence_start.anchor, &named));
        MOTES_TRY(create(b, MOTES_NODE_LIST, depth, node));
        MOTES_TRY(advance(b));
        MOTES_TRY(fill_list(b, depth, *node));
        break;
    case YAML_MAPPING_START_EVENT:
        MOTES_TRY(begin_anchor(b, event->data.mapping_start.anchor, &named));
        MOTES_TRY(create(b, MOTES_NODE_MAP, depth, node));
        MOTES_TRY(advance(b));
        MOTES_TRY(fill_map(b, depth, *node));
        break;
    default:
        return MOTES_FAIL_AT(here(b), "bad YAML: a value is missing");
    }
    /* Merging takes the original apart, so the anchor needs a copy of its own. */
    if (named) {
        motes_node *kept;
        MOTES_TRY(copy(b, *node, depth, &kept));
        named->node = kept;
    }
    return advance(b);
}

static motes_status build_document(builder *b, motes_node **root) {
    MOTES_TRY(advance(b)); /* the stream starts */
    MOTES_TRY(advance(b)); /* a document starts, or the stream ends */
    if (b->event.type == YAML_STREAM_END_EVENT) {
        return motes_node_create(b->arena, MOTES_NODE_SCALAR, b->source.start, root);
    }
    MOTES_TRY(advance(b));
    MOTES_TRY(build(b, 1, root));
    MOTES_TRY(advance(b));
    if (b->event.type != YAML_STREAM_END_EVENT) {
        return MOTES_FAIL_AT(here(b), "a second YAML document starts here; a scene is only one");
    }
    return MOTES_OK;
}

static motes_status parse(builder *b, motes_node **root) {
    if (!yaml_parser_initialize(&b->parser)) {
        return MOTES_FAIL_MEMORY(b->source.start.source);
    }
    yaml_parser_set_input_string(&b->parser, b->source.bytes, b->source.size);
    const motes_status status = build_document(b, root);
    yaml_event_delete(&b->event);
    yaml_parser_delete(&b->parser);
    return status;
}

motes_status motes_yaml_parse(motes_arena *arena, motes_location start, const void *bytes,
                              size_t size, motes_node **root) {
    builder b = {.arena = arena};
    motes_status status = motes_yaml_source_init(&b.source, start, bytes, size);
    status = status == MOTES_OK ? parse(&b, root) : status;
    free(b.source.bytes);
    return status;
}

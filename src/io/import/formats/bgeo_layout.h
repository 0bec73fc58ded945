/* Houdini's classic .bgeo, version 5, which is big-endian. */
#ifndef MOTES_IO_IMPORT_FORMATS_BGEO_LAYOUT_H
#define MOTES_IO_IMPORT_FORMATS_BGEO_LAYOUT_H

#define MOTES_BGEO_MAGIC "BgeoV"

enum {
    MOTES_BGEO_VERSION = 5
};

/* The 32-bit numbers after the magic. */
enum {
    MOTES_BGEO_AT_VERSION = 0,
    MOTES_BGEO_AT_POINTS = 1,
    MOTES_BGEO_AT_POINT_ATTRIBUTES = 5,
    MOTES_BGEO_HEADER_WORDS = 9
};

typedef enum motes_bgeo_type {
    MOTES_BGEO_FLOAT = 0,
    MOTES_BGEO_INT = 1,
    MOTES_BGEO_CHAR = 2, /* a byte for each component; the others have four */
    MOTES_BGEO_STRING_INDEX = 4,
    MOTES_BGEO_VECTOR = 5
} motes_bgeo_type;

#endif

#include "io/util/text.h"
#include "io/util/input.h"

unsigned motes_control_code(const char *text) {
    const unsigned char *at = (const unsigned char *)text;
    if (at[0] < ' ' || at[0] == 0x7F) {
        return at[0];
    }
    if (at[0] == 0xC2 && at[1] >= 0x80 && at[1] < 0xA0) {
        return at[1];
    }
    /* Line separators, and bidirectional embeddings, overrides and isolates. */
    if (at[0] == 0xE2 && at[1] == 0x80 && at[2] >= 0xA8 && at[2] <= 0xAE) {
        return 0x2028U + at[2] - 0xA8;
    }
    if (at[0] == 0xE2 && at[1] == 0x81 && at[2] >= 0xA6 && at[2] <= 0xA9) {
        return 0x2066U + at[2] - 0xA6;
    }
    /* A byte-order mark inside a file would make a wrong key look right. */
    return at[0] == 0xEF && at[1] == 0xBB && at[2] == 0xBF ? 0xFEFF : 0;
}

void motes_print_text(FILE *to, const char *text) {
    for (size_t length; *text; text += length ? length : 1) {
        length = motes_utf8_length(text);
        const unsigned code = length ? motes_control_code(text) : (unsigned char)*text;
        if (code == 0) {
            (void)fwrite(text, 1, length, to);
        } else {
            (void)fprintf(to, length > 1 ? "\\u%04x" : "\\x%02x", code);
        }
    }
}

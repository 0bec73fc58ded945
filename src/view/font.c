#include "view/font.h"

#include <math.h>

/* Each word is one stroke of a pen through points of two digits: a column and a row of the grids
 * below. Capitals run from row 0 to row 6, and small letters from row 2. */
/* clang-format off */
static const char *const strokes[VIEW_GLYPHS] = {
    /* space to slash */
    "", "2023 26", "1011 3031", "1016 3036 0242 0444", "4111021333443505 2026",
    "0001111000 0541 3536464535", "4612011020310405162644", "2021", "30121436", "10323416",
    "2125 0244 0442", "2125 0343", "252617", "0343", "2526", "0640",
    /* 0 to 9 */
    "100105163645413010 1432", "112026 1636", "01103041420646", "01103041423323 334445361605",
    "36300444", "400002324345361605", "30200205163645443303", "004016",
    "13020110304142331304051636454433", "16264441301001021343",
    /* colon to at */
    "2122 2526", "2122 252617", "410345", "0242 0444", "014305", "011030412324 26",
    "3616050110304144242242",
    /* A to Z */
    "062046 1434", "06003041423303 3344453606", "4130100105163645", "00304145360600",
    "40000646 0333", "400006 0333", "41301001051636454323", "0006 4046 0343", "1030 2026 1636",
    "204045361605", "0006 401346 0313", "000646", "0600234046", "06004640", "100105163645413010",
    "06003041423303", "100105163645413010 2447", "06003041423303 2346", "413010010213334445361605",
    "0040 2026", "000516364540", "002640", "0016233640", "0046 4006", "002340 2326", "00400646",
    /* bracket to backquote */
    "30101636", "0046", "10303616", "022042", "0747", "1021",
    /* a to z */
    "12324346 4414051646", "00063645433202", "421203051646", "40461605031242", "044443321203051646",
    "40302126 0242", "461605031242473818", "0006 02324346", "20 122226 1646", "30 1232372808",
    "0006 421446 0414", "1020253646", "0602324346 2226", "0602324346", "120305163645433212",
    "08023243453606", "48421203051646", "1216 14233242", "4212031434453606", "1015263646 0242",
    "0205164642", "022642", "0216233642", "0246 4206", "0226 42261808", "02420646",
    /* brace to tilde */
    "30212213242536", "2027", "10212233242516", "03123443",
};
/* clang-format on */

/* In pixels, so that the main strokes fall on the middles of pixels. */
static const float columns[] = {1, 2.4F, 4, 5.6F, 7};
static const float rows[] = {1, 2.4F, 4, 6, 7.5F, 9.5F, 11, 12.6F, 14};
static const float pen_reach = 1.1F;

static float distance_to(const char *from, const char *to, float x, float y) {
    const float dx = x - columns[from[0] - '0'];
    const float dy = y - rows[from[1] - '0'];
    const float ux = columns[to[0] - '0'] - columns[from[0] - '0'];
    const float uy = rows[to[1] - '0'] - rows[from[1] - '0'];
    const float t = fminf(fmaxf((dx * ux + dy * uy) / (ux * ux + uy * uy + 1e-6F), 0), 1);
    return hypotf(dx - t * ux, dy - t * uy);
}

static uint8_t cover_of(const char *points, int x, int y) {
    float nearest = pen_reach;
    while (*points) {
        const char *next = points + 2;
        const bool goes_on = *next && *next != ' ';
        nearest = fminf(nearest, distance_to(points, goes_on ? next : points, (float)x, (float)y));
        points = next + (*next == ' ');
    }
    return (uint8_t)(255 * fminf(pen_reach - nearest, 1));
}

void view_font_init(view_font *font) {
    for (int glyph = 0; glyph < VIEW_GLYPHS; glyph++) {
        for (int y = 0; y < VIEW_GLYPH_HEIGHT; y++) {
            for (int x = 0; x < VIEW_ADVANCE; x++) {
                font->cover[glyph][y][x] = cover_of(strokes[glyph], x, y);
            }
        }
    }
}

static void blend(view_picture picture, int x, int y, uint32_t color, uint32_t alpha) {
    if (x >= 0 && x < picture.width && y >= 0 && y < picture.height) {
        uint8_t *pixel = picture.bytes + 4 * ((size_t)y * (size_t)picture.width + (size_t)x);
        for (int i = 0; i < 3; i++, color >>= 8) {
            pixel[i] = (uint8_t)((pixel[i] * (255 - alpha) + (color & 255) * alpha) / 255);
        }
    }
}

void view_fill(view_picture picture, int left, int top, int width, int height, uint32_t color) {
    for (int y = top; y < top + height; y++) {
        for (int x = left; x < left + width; x++) {
            blend(picture, x, y, color, color >> 24);
        }
    }
}

void view_write(view_picture picture, const view_font *font, int left, int top, uint32_t color,
                const char *text, size_t length) {
    for (size_t i = 0; i < length && text[i]; i++) {
        const unsigned char byte = (unsigned char)text[i];
        if ((byte & 0xC0) == 0x80) {
            continue; /* within a character */
        }
        const int glyph = (byte >= ' ' && byte <= '~' ? byte : '?') - ' ';
        for (int y = 0; y < VIEW_GLYPH_HEIGHT; y++) {
            for (int x = 0; x < VIEW_ADVANCE; x++) {
                blend(picture, left + x, top + y, color, font->cover[glyph][y][x]);
            }
        }
        left += VIEW_ADVANCE;
    }
}

#include "rules/library.h"

#define DEFINE(name, signature, body)                                                              \
    { name, signature, body, 0, MOTES_VOID }
#define BUILT_IN(name, signature, operation, type)                                                 \
    { name, signature, NULL, MOTES_OP_##operation, MOTES_##type }

/* Writing a part twice costs nothing, since the graph has each value once. */
const motes_library_function motes_library[] = {
    DEFINE("abs", "i", "a < 0 ? -a : a"),
    DEFINE("abs", "g", "_as_float(_as_int(a) & 0x7fffffff)"),
    DEFINE("sign", "i", "a < 0 ? -1 : int(a > 0)"),
    DEFINE("sign", "g", "a < 0. ? -1. : a > 0. ? 1. : a"),
    BUILT_IN("floor", "g", FLOOR, FLOAT),
    DEFINE("ceil", "g", "0. - floor(-a)"),
    DEFINE("trunc", "g", "a < 0. ? ceil(a) : floor(a)"),
    DEFINE("round", "g", "roundEven(a)"),
    DEFINE("roundEven", "g", "abs(a) < 8388608. ? (abs(a) + 8388608. - 8388608.) * sign(a) : a"),
    DEFINE("fract", "g", "a - floor(a)"),
    DEFINE("mod", "gg", "a - b * floor(a / b)"),
    DEFINE("min", "ii", "b < a ? b : a"),
    DEFINE("min", "gg", "_min(b, a)"),
    DEFINE("max", "ii", "a < b ? b : a"),
    DEFINE("max", "gg", "_max(b, a)"),
    DEFINE("clamp", "iii", "min(max(a, b), c)"),
    DEFINE("clamp", "ggg", "min(max(a, b), c)"),
    DEFINE("mix", "vvb", "c ? b : a"),
    DEFINE("mix", "ggg", "a * (1. - c) + b * c"),
    DEFINE("step", "gg", "b < a ? 0. : 1."),
    /* In this order, 0 / 0 between equal edges becomes 0. */
    DEFINE("smoothstep", "ggg", "_eased(_min(1., _max((c - a) / (b - a), 0.)))"),
    DEFINE("fma", "ggg", "a * b + c"),
    DEFINE("isnan", "f", "a != a"),
    DEFINE("isinf", "f", "abs(a) == 1. / 0."),

    DEFINE("dot", "ff", "a * b"),
    DEFINE("dot", "22", "a.x * b.x + a.y * b.y"),
    DEFINE("dot", "33", "a.x * b.x + a.y * b.y + a.z * b.z"),
    DEFINE("dot", "44", "a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w"),
    DEFINE("cross", "33", "a.yzx * b.zxy - a.zxy * b.yzx"),
    DEFINE("length", "f", "abs(a)"),
    DEFINE("length", "v", "sqrt(dot(a, a))"),
    DEFINE("distance", "vv", "length(a - b)"),
    DEFINE("normalize", "v", "a * _inverse_root(dot(a, a))"),
    DEFINE("faceforward", "vvv", "dot(c, b) < 0. ? a : -a"),
    DEFINE("reflect", "vv", "a - 2. * dot(b, a) * b"),
    DEFINE("refract", "vvf", "_refracted(a, b, c, 1. - c * c * (1. - dot(b, a) * dot(b, a)))"),
    DEFINE("_refracted", "vvff", "d < 0. ? 0. * a : c * a - (c * dot(b, a) + sqrt(d)) * b"),
    DEFINE("rotate", "34", "a + 2. * cross(b.xyz, cross(b.xyz, a) + b.w * a)"),
    DEFINE("rotate", "33f", "rotate(a, vec4(normalize(b) * sin(.5 * c), cos(.5 * c)))"),

    DEFINE("radians", "g", "a * .01745329252"),
    DEFINE("degrees", "g", "a * 57.29577951"),
    BUILT_IN("sin", "g", SIN, FLOAT),
    BUILT_IN("cos", "g", COS, FLOAT),
    DEFINE("tan", "g", "sin(a) / cos(a)"),
    /* Rounding often takes a cosine just past 1. */
    DEFINE("asin", "g", "atan(a, _other_side(a))"),
    DEFINE("acos", "g", "atan(_other_side(a), a)"),
    DEFINE("_other_side", "f", "sqrt(max((1. - a) * (1. + a), 0.))"),
    DEFINE("atan", "g", "atan(a, 1.)"),
    BUILT_IN("atan", "gg", ATAN, FLOAT),
    DEFINE("sinh", "g", ".5 * (exp(a) - exp(-a))"),
    DEFINE("cosh", "g", ".5 * (exp(a) + exp(-a))"),
    DEFINE("tanh", "g", "(1. - 2. / (exp(2. * abs(a)) + 1.)) * sign(a)"),
    DEFINE("asinh", "g", "_log_of_sum(abs(a), sqrt(a * a + 1.)) * sign(a)"),
    DEFINE("acosh", "g", "_log_of_sum(a, sqrt(a - 1.) * sqrt(a + 1.))"),
    /* For large numbers the two are equal, and the second or their sum may overflow. */
    DEFINE("_log_of_sum", "ff", "log(a > 1e9 ? a : a + b) + (a > 1e9 ? .693147181 : 0.)"),
    DEFINE("atanh", "g", ".5 * log((1. + a) / (1. - a))"),

    BUILT_IN("sqrt", "g", SQRT, FLOAT),
    DEFINE("inversesqrt", "g", "1. / sqrt(a)"),
    BUILT_IN("exp", "g", EXP, FLOAT),
    BUILT_IN("exp2", "g", EXP2, FLOAT),
    BUILT_IN("log", "g", LOG, FLOAT),
    BUILT_IN("log2", "g", LOG2, FLOAT),
    DEFINE("pow", "gg",
           "_is_known(b) && b == float(int(b) & 7) ? _whole_power(a, int(b))"
           ": b == 0. ? 1. : exp2(b * log2(abs(a))) * (a < 0. ? _power_of_minus_one(b) : 1.)"),
    DEFINE("_whole_power", "fi",
           "mix(1., a, bool(b & 1)) * mix(1., a * a, bool(b & 2))"
           "* mix(1., a * a * (a * a), bool(b & 4))"),
    DEFINE("_power_of_minus_one", "f", "a != floor(a) ? 0. / 0. : 1. - 4. * fract(.5 * a)"),

    DEFINE("rand", "f", "_draw(a, 0)"),
    DEFINE("rand3", "f", "vec3(_draw(a, 1), _draw(a, 2), _draw(a, 3))"),
    /* Both zeros and every NaN are one key. */
    DEFINE("_draw", "fi",
           "_random(_hash(_seed ^ _first_key),"
           "        _hash(_hash(abs(a) > 0. ? _as_int(a) : 0) + b + _second_key))"),

    /* With a time, patterns follow one another, and the squares of their weights add up to 1. The
     * factors give noise a range of -1 to 1, beyond which it is clipped less than once in 1,000,
     * and curl noise the eddies and mean square of the force.
     */
    DEFINE("noise", "f", "noise(vec3(a, 0., 0.))"),
    DEFINE("noise", "2", "noise(vec3(a, 0.))"),
    DEFINE("noise", "3", "clamp(_noise_pattern(a, 0), -1., 1.)"),
    DEFINE("noise", "3f",
           "clamp(_blend(_noise_pattern(a, int(floor(b))), _noise_pattern(a, int(floor(b)) + 1),"
           "             _eased(fract(b))), -1., 1.)"),
    DEFINE("curl_noise", "3", "_curl_pattern(a, 0)"),
    DEFINE("curl_noise", "3f",
           "_blend(_curl_pattern(a, int(floor(b))), _curl_pattern(a, int(floor(b)) + 1),"
           "       _eased(fract(b)))"),
    DEFINE("_noise_pattern", "3i", "_noise(a + _offset(b), _hash(b + 77)) * (34. / 2147483648.)"),
    DEFINE("_curl_pattern", "3i",
           "_curl(.7 * a + _offset(b), _hash(b + 7777)) * (1. / (.0974 * 2147483648.))"),
    DEFINE("_offset", "i", "vec3(_random(a, 1 << 28), _random(a, 2 << 28), _random(a, 3 << 28))"),
    DEFINE("_blend", "vvf", "mix(a, b, c) * _inverse_root((1. - c) * (1. - c) + c * c)"),
    DEFINE("_eased", "f", "a * a * (3. - 2. * a)"),

    BUILT_IN("_min", "ff", MIN, FLOAT),
    BUILT_IN("_max", "ff", MAX, FLOAT),
    BUILT_IN("_inverse_root", "f", INVERSE_ROOT, FLOAT),
    BUILT_IN("_as_int", "f", COPY, INT),
    BUILT_IN("_as_float", "i", COPY, FLOAT),
    BUILT_IN("_hash", "i", HASH, INT),
    BUILT_IN("_random", "ii", RANDOM, FLOAT),
    BUILT_IN("_noise", "3i", NOISE, FLOAT),
    BUILT_IN("_curl", "3i", CURL, VEC3),
    {"_is_known", "f", NULL, MOTES_IS_KNOWN, MOTES_BOOL},
    {0}};

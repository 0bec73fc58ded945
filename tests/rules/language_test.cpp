// What the text of a rule means. tests/cli/test_rule_language.py adds random programs.
#include "rules/language.hpp"

#include <clocale>
#include <cstdlib>
#include <memory>

using namespace language;

namespace {

using Floats = std::vector<float>;

Floats results_of(const std::string &text, size_t count = 4) {
    Desk desk;
    ok(desk.compile(text));
    return desk.run(count);
}

// `expected` is y for x = 0, 1, 2 and 3.
void gives(const char *text, const Floats &expected) {
    INFO(text);
    CHECK(results_of(text) == expected);
}

void holds(std::initializer_list<const char *> truths) {
    for (const char *truth : truths) {
        gives(("y = float(" + std::string(truth) + ")").c_str(), {1, 1, 1, 1});
    }
}

double correlation(const Floats &a, const Floats &b, size_t lag = 0) {
    double sum = 0;
    for (size_t i = 0; i + lag < a.size(); i++) {
        sum += (a[i] - 0.5) * (b.at(i + lag) - 0.5);
    }
    return 12 * sum / static_cast<double>(a.size() - lag);
}

} // namespace

TEST_CASE("a rule's operators bind as GLSL's do") {
    holds({"1 + 2 * 3 == 7",
           "10 - 3 - 2 == 5",
           "24 / 4 / 2 == 3",
           "2 * 7 % 4 == 2",
           "-2 * -3 == 6",
           "1 << 2 + 1 == 8",
           "1 < 1 << 1",
           "1 < 2 == 2 < 3",
           "(6 & 3 ^ 1 | 8) == 11",
           "(1 | 2 ^ 3 & 4) == 3",
           "true || false && false",
           "true ^^ true && false",
           "true || true ^^ true",
           "!false == true",
           "~1 + 1 == -1",
           "- -1 == +1",
           "(false ? 1 : true ? 2 : 3) == 2",
           "(false || true ? 4 : 5) == 4",
           "(y = 1, 2) == 2",
           "-vec2(1, 2).y == -2"});
    gives("float a, b; a = b = x + 1; y = a * b", {1, 4, 9, 16});
    gives("y = 2; y *= x + 1; y -= x > 1 ? 1 : 0", {2, 4, 5, 7});
    gives("int i = int(x), j = i++, k = --i; i <<= 1; i |= 1; y = i * 100 + j * 10 + k",
          {100, 311, 522, 733});
}

TEST_CASE("a rule's numbers and vectors are GLSL's") {
    holds({"8 / 3 == 2",
           "-8 / 3 == -2",
           "8.0 / 4 == 2",
           "int(x) / 0 == 0",
           "-7 % 3 == -1",
           "0x7fffffff + 1 == 0x80000000",
           "-8 >> 1 == -4",
           "int(-2.9) == -2",
           "int(1e30) == 0x7fffffff",
           ".5 == 5e-1 && 1. == 1.0f && 1E2 == 100",
           "3000000000 == 3e9",
           "bool(0.1) && !bool(0) && int(true) == 1",
           "vec3(x) == vec3(x, x, x)",
           "vec4(vec2(1, 2), 3, true).wzyx == vec4(1, 3, 2, 1)",
           "vec2(vec3(4, 5, 6)).tr == vec2(5, 4)",
           "vec3(1, 2, 3)[2] == 3",
           "x.xx == vec2(x)",
           "vec2(x, 1) != vec2(x, 2)",
           "6 / vec2(2, 3) == vec2(3, 2)",
           "gain == 8 && fade(x) == x / 2"});
    gives("vec3 v = vec3(1, 2, x); v.zx = v.xz; v.yz.x += 1; v[2]++; y = dot(v, vec3(100, 10, 1))",
          {32, 132, 232, 332});
    gives("y = /* a // b */ x; // y = 9;\r\n;;\xc2\xa0y += 1", {1, 2, 3, 4});
}

TEST_CASE("a rule's names last to the end of their scope, and hide outer ones") {
    gives("float a = 1; { float a = a + x; y = a; } y += 10 * a", {11, 12, 13, 14});
    gives("int i = 7; for (int i = 0; i < 2; i++) y += i; y += i", {8, 8, 8, 8});
    gives("float gain = x, radius = 2, step = step(2., x); y = gain * radius + step", {0, 2, 5, 7});
    gives("float a = 1; float f() { return a; } { float a = 5; y = f() + x * a; }", {1, 6, 11, 16});
    gives("float f() { return gain; } float gain = 1; y = f() + gain", {9, 9, 9, 9});
    gives("void f(float x) { x += 5; y = x; } f(x); y += x", {5, 7, 9, 11});
    gives("for (int i = 0; i < 3; i++) { float a; a += x; y += a; }", {0, 3, 6, 9});
    // The library is written in the same language, but sees none of this.
    gives("float dot(float a) { return a; } float a = 9, b = 9; y = length(vec2(x, 0)) + dot(1)",
          {1, 2, 3, 4});
}

TEST_CASE("what a rule does not evaluate has no effect") {
    gives("x > 1 && ++y > 0;", {0, 0, 1, 1});
    gives("x > 1 || ++y > 0;", {1, 1, 0, 0});
    gives("x > 1 ^^ ++y > 0;", {1, 1, 1, 1});
    gives("x < 1 ? y = 5 : x < 3 ? y += 2 : y--;", {5, 2, 2, -1});
    gives("bool f() { y += 1; return y > 1; } x > 0 && f() || x > 1 && f() && f();", {0, 1, 3, 3});
    gives("if (x == 0) y = 7; else if (++y > x - 1) y *= 4; else y += 1 / (x - 1)",
          {7, 4, 2, 1.5F});
    gives("if (x > 0) if (x > 2) y = 1; else y = 2;", {0, 2, 2, 1});
    gives("y = x; if (x > 0 && x < 3) kill();", {0, 3});
}

TEST_CASE("each particle leaves a rule's loops and functions by itself") {
    gives("for (int i = 0; i < 9; i++) { if (i == x) break; y += 1; }", {0, 1, 2, 3});
    gives("for (int i = 0; i < 3; i++) { if (i == x) continue; y += 1 << i; }", {6, 5, 3, 7});
    gives("for (int i = 0; i < 3; i++) { if (i == x) return; y += 1; } y = 9", {0, 1, 2, 9});
    gives("for (int i = 0; i < 5 && y < x; i++) y += 2", {0, 2, 2, 4});
    gives("int i = 0; while (i < 3) { i++; if (i == x) continue; y += i; }", {6, 5, 4, 3});
    gives("int i = 0; do { if (x > i) continue; y += 1; } while (++i < 3);", {3, 2, 1, 0});
    gives("do y += x; while (false); for (;;) { y += 1; break; }", {1, 2, 3, 4});
    gives("if (x > 1) { int i = 0; while (i++ < 2) y += i; }", {0, 0, 3, 3});
    gives("for (float a = 0; a < 1; a += .25) y += a * x", {0, 1.5F, 3, 4.5F});
    gives(R"(for (int i = 0; i < 3; i++) {
                 if (i == x) continue;
                 for (int j = 0; j < 3; j++) { if (j > i) break; if (j == x) continue; y += 1; }
                 if (i + x > 3) break;
                 y += 10;
             })",
          {23, 23, 23, 13});
    gives(R"(int find(float n) {
                 for (int i = 0; i < 2; i++) for (int j = 0; j < 2; j++) {
                     if (2 * i + j > n) return 10 * i + j;
                     y += 100;
                 }
                 return -1;
             }
             for (int k = 0; k < 2; k++) { if (k == x) continue; y += find(x); })",
          {101, 210, 622, 798});
}

TEST_CASE("rand is uniform, and unrelated between keys, neighbours and emitters") {
    constexpr size_t count = 4096;
    constexpr double chance = 4.5 / 64; // standard deviations of a correlation
    std::vector<Floats> draws;
    for (const char *call : {"rand(0)", "rand(1)", "rand(-1)", "rand(1.0000001)", "rand(x + 2)",
                             "rand3(0).x", "rand3(0).y", "rand3(0).z", "rand3(1).x"}) {
        draws.push_back(results_of("y = " + std::string(call), count));
    }
    Desk desk;
    ok(desk.compile("y = rand(0)"));
    desk.run(count);
    const Floats both = desk.run(count);
    CHECK((Floats(both.begin(), both.begin() + count) == draws[0]));
    draws.emplace_back(both.begin() + count, both.end());
    for (size_t a = 0; a < draws.size(); a++) {
        INFO("draw " << a);
        std::vector<double> bins(32, -128);
        for (float value : draws[a]) {
            bins.at(static_cast<size_t>(std::floor(value * 32)))++;
        }
        double chi_square = 0, most = 0;
        for (double excess : bins) {
            chi_square += excess * excess / 128;
        }
        CHECK(chi_square == Approx(40).margin(30));
        for (size_t b = 0; b <= a; b++) {
            for (size_t lag = a == b; lag < 3; lag++) {
                most = std::max(most, std::abs(correlation(draws[a], draws[b], lag)));
            }
        }
        CHECK(most < chance);
    }
    holds({"rand(0) == rand(0 * -x)", "rand3(x) == rand3(x)"});
}

TEST_CASE("a rule's numbers have points where the locale has commas") {
    setenv("LOCPATH", MOTES_LOCALES, 1);
    const std::unique_ptr<char, void (*)(char *)> scope(
        std::setlocale(LC_ALL, "tr_TR"), [](char *) { (void)std::setlocale(LC_ALL, "C"); });
    unsetenv("LOCPATH");
    if (scope) {
        REQUIRE(std::to_string(0.5).at(1) == ',');
    } else {
        WARN("There is no Turkish locale, so this tries only the usual one");
    }
    gives("y = 1.5 + x * 2.5e-1 + vec2(1,5).y + floor(PI)", {9.5F, 9.75F, 10, 10.25F});
}

// What the compiler of rules says of mistakes, of its limits, and of a lack of memory.
#include "rules/language.hpp"
#include "support/heap.hpp"

#include <ctime>

using namespace language;

namespace {

using Block = const char *motes_rules_def::*;

// Empty if it compiles.
std::string fault_in(const std::string &text, Block block = &motes_rules_def::step) {
    Desk desk;
    const motes_status status = desk.compile(text, block);
    CHECK((status == MOTES_OK || status == MOTES_ERROR_ARGUMENT));
    return status == MOTES_OK ? "" : motes_error_message();
}

// A `$` marks the place of the fault.
void refuses(std::string text, const std::string &cause, Block block = &motes_rules_def::step) {
    INFO(text.substr(0, 200));
    const size_t at = text.find('$');
    text.erase(at, 1);
    CHECK_THAT(fault_in(text, block), ContainsSubstring(" 1:" + std::to_string(at + 1) + ": ") &&
                                          ContainsSubstring(cause));
}

void stops_at(int most, const std::function<std::string(int)> &text, const std::string &cause) {
    INFO(cause);
    CHECK(fault_in(text(most)).empty());
    CHECK_THAT(fault_in(text(most + 1)), ContainsSubstring(cause));
}

} // namespace

TEST_CASE("a fault in a rule has a line, a column in letters, and a caret") {
    CHECK(fault_in("y = 1;\r\n\t/* \xc3\xa9 */ y = lenght(x);\r\ny = 2;") ==
          "rules: step 2:14: unknown function 'lenght'; did you mean 'length'?\n"
          "     /* \xc3\xa9 */ y = lenght(x);\n"
          "                 ^");
    CHECK(std::string(motes_error_field()) == "step");
    CHECK_THAT(fault_in("y = 1 // one\n\ny = 2;"), ContainsSubstring("1:6: expected `;` here"));
    CHECK_THAT(fault_in("y = (1 +\n\n"),
               ContainsSubstring("1:9: expected a value, but the rule ends"));
}

TEST_CASE("a rule's unknown name gets the nearest known one") {
    refuses("y = $velocty.x", "did you mean 'velocity'?");
    refuses("y = $gian", "did you mean 'gain'?");
    refuses("y = $fad(x)", "did you mean 'fade'?");
    refuses("float speed; y = $sped", "did you mean 'speed'?");
    refuses("$flaot a = 1;", "did you mean 'float'?");
    refuses("$retrun;", "did you mean 'return'?");
    refuses("y = $lerp(0, 1, x)", "did you mean 'mix'?");
    refuses("$P.y = 1", "did you mean 'position'?");
    refuses("$discard;", "did you mean 'kill()'?");
    refuses("{ float wobble; } y = $wobble", "declare it with a type");
    refuses("y = $wobble(); float wobble() { return 1; }", "must be defined above its use");
    refuses("y = $_seed", "unknown name");
    refuses("y = $_hash(1)", "unknown function");
    refuses("y = $rand", "`rand` is a function");
    refuses("y = $radius(1)", "`radius` is a value");
    refuses("y = $fade", "as in `fade(age / life)`");
}

TEST_CASE("a rule explains the habits of other languages") {
    refuses("void $main() { y = 1; }", "a rule has no `main`");
    refuses("$#define A 1", "a comment begins with //");
    refuses("$@P.y = 1;", "plain names");
    refuses("$mat3 m;", "rules do not have GLSL's `mat3`");
    refuses("$highp float a;", "rules do not have GLSL's `highp`");
    refuses("void f($out float a) {}", "rules do not have GLSL's `out`");
    refuses("float a$[3];", "rules do not have arrays");
    refuses("y = x $^ 2", "use pow(x, y)");
    refuses("y = x $% 2", "use mod(x, y)");
    refuses("if (position $< 1) y = 1", "compare parts");
    refuses("if ($x = 1) y = 1", "compare it, with ==");
    refuses("y = $position", "take a part");
    refuses("velocity = $0", "write vec3(...) around it");
    refuses("int i = $1.5", "write int(...) around it");
    refuses("return $x;", "a rule returns nothing");
    refuses("void f() {} void $f(int a) {}", "no overloads");
    refuses("y = $010", "octal");
    refuses("y = $1u", "is not a number");
    refuses("y = $1e39", "too large for a float");
    refuses("y = $\xe2\x88\x92x", "has no meaning in a rule");
}

TEST_CASE("a rule's faults of grammar and type are found, even where no particle goes") {
    refuses("y = 1; $/* a", "never ends");
    refuses("y = 1; $}", "has no `{`");
    refuses("y = 1; $else y = 2;", "cannot stand here");
    refuses("$break;", "is not in a loop");
    refuses("float a, $a;", "declared already");
    refuses("float $if;", "cannot be a name");
    refuses("float $vec3() { return 1; }", "cannot be a name");
    refuses("const float a = 1; $a = 2;", "`a` is const");
    refuses("$position.xx = vec2(1)", "named twice");
    refuses("$x + 1 = 2", "cannot be assigned to");
    refuses("y = position.$w", "has no part `w`");
    refuses("y = position[$3]", "from 0 to 2");
    refuses("y = position[$int(x)]", "must be a constant");
    refuses("position = $vec3(1, 2)", "takes 3 numbers, not 2");
    refuses("y = $cross(x, x)", "it takes (vec3, vec3)");
    refuses("vec3 $color = vec3(1, 0, 0);", "leave out the type");
    refuses("if (age > 1) { float $radius = 2; }", "leave out the type");
    refuses("$mass == 1;", "never used");
    refuses("mass = 0,$5;", "a point, not a comma");
    refuses("color = vec3((1$, 0, 0));", "a comma drops");
    refuses("float $f() {}", "needs a `return`");
    refuses("float $f(float a) { if (a > 0) return 1; }", "needs a `return` at its end");
    refuses("float $f(float a) { if (a > 0) a = 1; else return 1; }", "needs a `return`");
    refuses("float $f(float a) { for (int i = 0; i < 2; i++) { if (a > i) return a; } }",
            "needs a `return`");
    refuses("float f() { return $f(); }", "cannot call itself");
    refuses("void f(int a) {} $f()", "takes 1 argument, not 0");
    refuses("if (false) y = $true;", "where float is needed");
    refuses("while (false) y = $kill();", "has the type void");
}

TEST_CASE("each block refuses what it may not touch") {
    refuses("$age = 1", "can only be read");
    refuses("$gain = 1", "is a parameter");
    refuses("$acceleration.x = 1", "only a `force` rule");
    refuses("y = $normal.x", "only a `collision` rule");
    refuses("$velocity.x = 1", "writes only `acceleration`", &motes_rules_def::force);
    refuses("$y = 1", "writes only `color`", &motes_rules_def::draw);
    refuses("$kill()", "only a `step` or `collision`", &motes_rules_def::birth);
}

TEST_CASE("a rule may reach each limit, but not pass it") {
    stops_at(
        65536, [](int n) { return std::string(static_cast<size_t>(n), ' '); }, "65536 bytes");
    stops_at(
        512, [](int n) { return repeated("float a@;", n) + "y = noise(position, x)"; },
        "at most 512 variables");
    stops_at(
        64, [](int n) { return repeated("void f@() {}", n); }, "at most 64 functions");
    stops_at(
        8, [](int n) { return "void f(int a" + repeated(", int a@", n - 1) + ") {}"; },
        "at most 8 arguments");
    stops_at(
        64, [](int n) { return repeated("{", n) + repeated("}", n); }, "64 levels");
    // The statement, the assignment and its right side are levels too.
    stops_at(
        61, [](int n) { return "y = " + repeated("(", n) + "x" + repeated(")", n); }, "64 levels");
    const auto sum_of_many = [](int n) {
        return repeated("vec2 a@ = sin(vec2(x, y) + @);", n) + "y = 0" +
               repeated(" + a@.x / a@.y", n);
    };
    CHECK(fault_in(sum_of_many(250)).empty());
    CHECK_THAT(fault_in(sum_of_many(257)), ContainsSubstring("512 numbers in use at once"));
    CHECK(fault_in(repeated("y = sin(y);", 1000) + repeated("if (x == @) y = 1; else ", 300) + ";")
              .empty());
    CHECK(fault_in("for (int i = 0; i < 4900; i++) y = y / x / x / x / x / x / x / x / x / x")
              .empty());
}

TEST_CASE("a rule that would never end is refused quickly") {
    const std::clock_t start = std::clock();
    const std::string open = "a loop needs constant bounds", large = "limit of 50000 operations";
    refuses("$while (y < x) y += 1;", open);
    refuses("$for (int i = 0; i < gain; i++) for (int j = 0; j < 99; j++) y += sin(y);", open);
    refuses("$for (int i = 0; i < 60000; i++) y = y / x;", large);
    refuses("$for (;;) /*" + std::string(100, ' ') + "*/;", "4 MB");
    std::string doubling = "void f0() { /*" + std::string(100, ' ') + "*/ }";
    for (int i = 0; i < 40; i++) {
        const std::string call = "f" + std::to_string(i) + "();";
        doubling += "void f" + std::to_string(i + 1) + "() {" + repeated(call, 2) + "}";
    }
    CHECK_THAT(fault_in(doubling + "f25();"), ContainsSubstring("4 MB"));
    CHECK_THAT(fault_in(doubling + "f40();"), ContainsSubstring("64 levels"));
    for (const char *opening : {"(", "{", "-", "!", "y=", "sin(", "if(true)", "do ", "true?1:"}) {
        CHECK_THAT(fault_in(repeated(opening, 8000)), ContainsSubstring("64 levels"));
    }
    CHECK(std::clock() - start < 10 * CLOCKS_PER_SEC); // with room for sanitizers
}

TEST_CASE("compiling a rule survives the failure of each allocation") {
    // Among these is a graph that is exactly full, and so must not grow when it is only read.
    for (int turns : {1, 248, 249, 250, 251, 252, 253, 254, 1100}) {
        const std::string text = "y = x;" + repeated("y += x;", turns);
        const auto sum = static_cast<float>(turns + 1);
        Heap heap;
        for (long allowed = 0, failed = 1; failed; allowed++) {
            INFO(turns << " turns, allocation " << allowed);
            Desk desk(heap.world());
            heap.allowed = heap.calls + allowed;
            const motes_status status = desk.compile(text);
            failed = heap.calls > heap.allowed;
            heap.allowed = -1;
            REQUIRE(status == (failed ? MOTES_ERROR_MEMORY : MOTES_OK));
            if (failed) {
                CHECK_THAT(motes_error_message(), ContainsSubstring("out of memory"));
                ok(desk.compile(text));
            }
            CHECK(desk.run(3) == std::vector<float>{0, sum, 2 * sum});
        }
        CHECK(heap.held == 0);
    }
}

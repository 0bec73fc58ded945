// Holds the functions of rules to the table in docs/rules.md, and measures their noise.
// MOTES_RULE_SAMPLES asks for more samples, and prints the largest errors.
#include "kernels/rules_harness.hpp"

#include <cstdlib>

namespace {

using Floats = std::vector<float>;

size_t sample_count() {
    const char *given = std::getenv("MOTES_RULE_SAMPLES");
    return given ? std::strtoul(given, nullptr, 10) : 5000;
}

// Every other sample is uniform in its bits, which reaches all magnitudes.
Floats samples(float min, float max, uint32_t seed = 0, size_t count = sample_count()) {
    Bench dice(nullptr, seed, false);
    const float most = std::max(-min, max), least = std::max(min, 0.0F);
    const uint32_t first = motes_word_at(&least, 0), last = motes_word_at(&most, 0);
    Floats values = {min, max};
    while (values.size() < count) {
        float value = 2 * dice.between(min / 2, max / 2);
        if (values.size() % 2) {
            motes_set_word(&value, 0, first + dice.word() % (last - first));
            value = min < 0 && dice.word() % 2 ? -value : value;
        }
        values.push_back(std::min(std::max(value, min), max));
    }
    return values;
}

struct Sample {
    double x, y, exact;
};
using Scale = double (*)(Sample);

double absolute(Sample) {
    return 1;
}
double relative(Sample s) {
    return std::max(std::abs(s.exact), 1e-38);
}
double relative_or_1(Sample s) {
    return std::max(std::abs(s.exact), 1.0);
}

// The error is at most `bound` times the scale. A result too large for a float is left out.
void hold(const std::string &expression, const std::function<double(double, double)> &exact,
          double bound, Scale scale, const Floats &x, const Floats &y) {
    const Floats found = evaluate_rule(expression, {x, y});
    double worst = 0;
    size_t at = 0;
    for (size_t i = 0; i < found.size() && worst < INFINITY; i++) {
        const Sample sample = {x[i], y[i], exact(x[i], y[i])};
        const double error = std::abs(found[i] - sample.exact) / scale(sample);
        if (std::abs(sample.exact) < 3.4e38 && !(error <= worst)) {
            worst = error < INFINITY ? error : INFINITY;
            at = i;
        }
    }
    if (std::getenv("MOTES_RULE_SAMPLES")) {
        WARN(expression << " up to " << x[1] << ": " << worst / bound << " of the bound");
    }
    INFO(expression << " at " << x[at] << ", " << y[at]);
    CHECK(worst > 0);
    CHECK(worst <= bound);
}

void hold(const std::string &name, double (*exact)(double), double bound, Scale scale,
          std::initializer_list<motes_range> ranges) {
    for (motes_range range : ranges) {
        const Floats x = samples(range.min, range.max);
        hold(
            name + "(x)", [&](double a, double) { return exact(a); }, bound, scale, x, x);
    }
}

struct Moments {
    double mean = 0, square = 0, most = 0;
};

Moments moments_of(const std::string &expression, float reach = 40) {
    Bench dice(nullptr, static_cast<uint32_t>(sample_count()), false);
    std::vector<Floats> columns(4);
    for (Floats &column : columns) {
        const float *drawn = dice.floats(-reach, reach);
        column.assign(drawn, drawn + dice.count);
    }
    Moments moments;
    for (double value : evaluate_rule(expression, columns)) {
        moments.mean += value / dice.count;
        moments.square += value * value / dice.count;
        moments.most = std::abs(value) <= moments.most ? moments.most : std::abs(value);
    }
    if (std::getenv("MOTES_RULE_SAMPLES")) {
        WARN(expression << ": " << moments.mean << ", " << moments.square << ", " << moments.most);
    }
    return moments;
}

} // namespace

TEST_CASE("rules' trigonometric functions keep to their bounds") {
    const Scale beyond = [](Sample s) { return std::abs(s.x); };
    hold("sin", std::sin, 2e-7, absolute, {{-7, 7}, {-1e4F, 1e4F}});
    hold("cos", std::cos, 2e-7, absolute, {{-7, 7}, {-1e4F, 1e4F}});
    hold("sin", std::sin, 2e-7, beyond, {{1e4F, 2e7F}, {1e4F, FLT_MAX}});
    hold("cos", std::cos, 2e-7, beyond, {{1e4F, 2e7F}, {1e4F, FLT_MAX}});
    const Scale quotient = [](Sample s) {
        return (1 + std::abs(s.exact)) / std::abs(std::cos(s.x));
    };
    hold("tan", std::tan, 2e-7, quotient, {{-7, 7}, {-1e4F, 1e4F}});
    hold("asin", std::asin, 4e-7, absolute, {{-1, 1}, {0.999F, 1}});
    hold("acos", std::acos, 4e-7, absolute, {{-1, 1}, {0.999F, 1}});
    hold("atan", std::atan, 4e-7, absolute, {{-4, 4}, {-FLT_MAX, FLT_MAX}});
    for (float reach : {1e-40F, 2.0F, FLT_MAX}) {
        // Adding 0 drops the sign of a zero, as rules may.
        hold(
            "atan(x, y)", [](double x, double y) { return std::atan2(x + 0.0, y + 0.0); }, 4e-7,
            absolute, samples(-reach, reach), samples(-reach, reach, 1));
    }
}

TEST_CASE("rules' exponential functions keep to their bounds") {
    hold("exp", std::exp, 3e-7, relative, {{-2, 2}, {-120, 89}, {-FLT_MAX, 1}});
    hold("exp2", std::exp2, 3e-7, relative, {{-2, 2}, {-170, 128}, {-FLT_MAX, 1}});
    hold("log", std::log, 3e-7, relative, {{0.5F, 2}, {1e-45F, FLT_MAX}});
    hold("log2", std::log2, 3e-7, relative, {{0.5F, 2}, {1e-45F, FLT_MAX}});

    const Scale of_power = [](Sample s) {
        return relative(s) * (4 + 2 * std::abs(s.y * std::log2(std::abs(s.x))));
    };
    const auto power = [](double x, double y) { return std::pow(x, y); };
    hold("pow(x, y)", power, 1e-7, of_power, samples(0.5F, 2), samples(-100, 100, 1));
    hold("pow(x, y)", power, 1e-7, of_power, samples(1e-45F, 1e30F), samples(-3, 3, 1));
    const Floats bases = samples(-1.5F, 1.5F);
    for (int whole : {-2, 3, 4, 5, 6, 7, 9}) {
        hold("pow(x, " + std::to_string(whole) + ")", power, 1e-7, of_power, bases,
             Floats(bases.size(), static_cast<float>(whole)));
    }
}

TEST_CASE("rules' hyperbolic functions keep to their bounds") {
    hold("sinh", std::sinh, 4e-7, relative_or_1, {{-3, 3}, {-88, 88}});
    hold("cosh", std::cosh, 4e-7, relative_or_1, {{-3, 3}, {-88, 88}});
    hold("tanh", std::tanh, 4e-7, relative_or_1, {{-9, 9}, {-FLT_MAX, FLT_MAX}});
    hold("asinh", std::asinh, 4e-7, relative_or_1, {{-3, 3}, {-FLT_MAX, FLT_MAX}});
    hold("acosh", std::acosh, 4e-7, relative_or_1, {{1, 3}, {1, FLT_MAX}});
    hold("atanh", std::atanh, 4e-7, relative_or_1, {{-1, 1}, {0.999F, 1}});
}

TEST_CASE("rules' functions are exact where people expect it") {
    // Once folded by the compiler, and once run by the kernels.
    for (const char *zero : {"0.", "x"}) {
        for (std::string truth :
             {"sin(@) == 0 && cos(@) == 1 && tan(@) == 0",
              "cos(@ + 2 * PI) == 1 && cos(@ + 1e-4) == 1 && sin(@ - PI / 2) == -1",
              "sin(@ + PI / 2) == 1 && cos(@ + PI) == -1", "exp(@) == 1 && log(@ + 1) == 0",
              "asin(@) == 0 && acos(@ + 1) == 0 && atan(@, @) == 0",
              "acos(@ - 1) == PI && asin(@ + 2) == PI / 2 && atan(@ + 1) == PI / 4",
              "sinh(@) == 0 && cosh(@) == 1 && tanh(@) == 0 && tanh(@ + 99) == 1",
              "asinh(@) == 0 && acosh(@ + 1) == 0 && atanh(@) == 0",
              "pow(@, @) == 1 && pow(@, 0) == 1 && pow(@, 2.5) == 0 && pow(@ + 1, 77.7) == 1",
              "pow(-2, @ + 3) == -8 && pow(@ - 2, 10) == 1024 && isnan(pow(@ - 2, 0.5))",
              "isinf(log(@)) && isnan(log(@ - 1)) && isinf(exp(@ + 89)) && exp(@ - 200) == 0",
              "normalize(vec3(@)) == vec3(0) && smoothstep(@, @, @) == 0",
              "radians(@ + 180) == PI && degrees(@ + PI) == 180"}) {
            for (size_t at = 0; (at = truth.find('@')) != std::string::npos;) {
                truth.replace(at, 1, zero);
            }
            INFO(truth);
            CHECK(evaluate_rule("float(" + truth + ")", {{0}}).at(0) == 1);
        }
    }
    Floats wholes, powers;
    for (int n = -149; n < 128; n++) {
        wholes.push_back(static_cast<float>(n));
        powers.push_back(std::ldexp(1.0F, n));
    }
    CHECK((evaluate_rule("exp2(x)", {wholes}) == powers));
    CHECK((evaluate_rule("pow(2, x)", {wholes}) == powers));
    CHECK((evaluate_rule("log2(x)", {powers}) == wholes));
    CHECK(moments_of("pow(x, 2) - x * x").most == 0);
    CHECK(moments_of("pow(x, 1) - x").most == 0);
}

TEST_CASE("noise is centred, fills its range, and is seldom clipped") {
    for (const std::string call :
         {"noise(x * 9)", "noise(vec2(x, y))", "noise(vec3(x, y, z))", "noise(vec3(x, y, z), t)"}) {
        INFO(call);
        const Moments moments = moments_of(call);
        CHECK(std::abs(moments.mean) < 0.04);
        CHECK(std::sqrt(moments.square) == Approx(0.33).margin(0.04));
        CHECK(moments.most <= 1);
        CHECK(moments_of("float(" + call + " > 0.7)").mean > 0.003);
        CHECK(moments_of("float(" + call + " < -0.7)").mean > 0.003);
        CHECK(moments_of("float(abs(" + call + ") == 1)").mean < 0.004);
    }
}

TEST_CASE("noise is smooth in space and time, and forgets itself within about 1") {
    const auto change = [](const std::string &function, const std::string &by) {
        return moments_of("distance(" + function + "(vec3(x, y, z), t), " + function +
                              "(vec3(x, y, z) + vec4(" + by + ").xyz, t + vec4(" + by + ").w))",
                          8);
    };
    CHECK(change("noise", ".01, .01, .01, 0").most < 0.15);
    CHECK(change("noise", "0, 0, 0, .01").most < 0.06);
    CHECK(change("curl_noise", ".01, .01, .01, 0").most < 0.25);
    CHECK(change("curl_noise", "0, 0, 0, .01").most < 0.12);
    const double unrelated = 2 * moments_of("noise(vec3(x, y, z), t)").square;
    CHECK(change("noise", "1, 0, 0, 0").square == Approx(unrelated).epsilon(0.25));
    CHECK(change("noise", "0, 0, 0, 1").square > 0.6 * unrelated);
    CHECK(change("noise", "0, 0, 0, 2").square == Approx(unrelated).epsilon(0.2));
}

TEST_CASE("curl noise has a mean square of 1, and no divergence") {
    const auto check = [](const std::string &time) {
        const auto curl = [&](const std::string &shift) {
            return "curl_noise(vec3(x, y, z)" + shift + time + ")";
        };
        const auto slope = [&](const std::string &step, const char *part) {
            return "(" + curl(" + " + step) + " - " + curl(" - " + step) + ")." + part;
        };
        CHECK(moments_of("length(" + curl("") + ")").square == Approx(1).epsilon(0.06));
        const std::string along = slope("vec3(.002, 0, 0)", "x");
        const std::string all =
            along + " + " + slope("vec3(0, .002, 0)", "y") + " + " + slope("vec3(0, 0, .002)", "z");
        CHECK(moments_of(all, 4).square < 1e-4 * moments_of(along, 4).square);
    };
    check("");
    check(", t");
}

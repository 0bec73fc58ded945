#if MOTES_CATCH2_VERSION >= 3
#include <catch2/catch_session.hpp>
#else
#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>
#endif

int main(int argc, char **argv) { // NOLINT(bugprone-exception-escape): it should end the run
    Catch::Session runner;
#if MOTES_CATCH2_VERSION < 3
    // As in Catch2 3, a filter that matches nothing is a failure.
    runner.configData().warnings = Catch::WarnAbout::NoTests;
#endif
    return runner.run(argc, argv);
}

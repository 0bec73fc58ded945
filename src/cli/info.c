#include "cli/options.h"
#include "cli/report.h"

#include <motes/cpu.h>

static motes_status info(int argc, char **argv) {
    MOTES_TRY(motes_parse_options(&motes_info_command, argc, argv, NULL, NULL, NULL));
    motes_report_open(NULL, '{');
    motes_report_text("version", motes_version());
    motes_report_text("compiler", MOTES_COMPILER);
    motes_report_text("build_type", MOTES_BUILD_TYPE);
    motes_report_flag("openmp", motes_has_openmp());
    motes_report_text("isa", motes_isa_name(motes_isa_best()));
    motes_report_open("isas", '[');
    for (uint32_t isa = MOTES_ISA_SCALAR; motes_isa_name((motes_isa)isa); isa++) {
        if (motes_isa_available((motes_isa)isa)) {
            motes_report_text(NULL, motes_isa_name((motes_isa)isa));
        }
    }
    motes_report_close();
    motes_report_count("threads", motes_default_threads());
    motes_report_close();
    return MOTES_OK;
}

const motes_command motes_info_command = {
    "info", "", "Describe this build and CPU",
    "'isa' and 'threads' are what the other commands use by default. 'isas' lists the instruction\n"
    "sets that --isa accepts here.\n",
    info};

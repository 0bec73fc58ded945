#include "cli/commands/commands.h"
#include "cli/loaded_scene.h"
#include "cli/util/report.h"

static motes_status check(int argc, char **argv) {
    motes_loaded_scene loaded = {0};
    MOTES_TRY(motes_parse_scene_options(&loaded, &motes_check_command, argc, argv, NULL));
    MOTES_TRY(motes_load_scene_file(&loaded));
    motes_loaded_scene_release(&loaded);
    motes_report_open(NULL, '{');
    motes_report_text("scene", loaded.path);
    motes_report_flag("valid", true);
    motes_report_close();
    return MOTES_OK;
}

const motes_command motes_check_command = {
    "check", "SCENE", "Validate a scene without running it",
    "It takes little time and memory for a scene of any size. A fault is reported with its\n"
    "file and line, and exit status 2.\n",
    check};

#include "cli/commands/commands.h"
#include "cli/util/options.h"
#include "cli/util/ranks.h"
#include "cli/util/report.h"
#include "io/import/grid_files.h"
#include "io/import/mesh_reader.h"
#include "view/viewer.h"

#include <motes/cpu.h>
#include <motes/io/mesh.h>
#include <motes/io/navigation.h>

#include <math.h>

static double triangle_area(const motes_mesh_file *file) {
    double area = 0;
    for (size_t t = 0; t < file->triangle_count; t++) {
        area += motes_face_area(file->points, file->triangles + 3 * t, 3);
    }
    return area;
}

static void report_bound(const char *key, const motes_mesh_file *file,
                         double (*pick)(double, double)) {
    if (file->point_count == 0) {
        motes_report_real(key, NAN);
        return;
    }
    motes_report_open(key, '[');
    for (size_t axis = 0; axis < 3; axis++) {
        double bound = file->points[axis];
        for (size_t i = 1; i < file->point_count; i++) {
            bound = pick(bound, file->points[3 * i + axis]);
        }
        motes_report_exact(NULL, bound);
    }
    motes_report_close();
}

static motes_status describe_mesh(const char *path) {
    motes_mesh_file *file;
    MOTES_TRY(motes_mesh_file_load(path, &file));
    motes_report_open(NULL, '{');
    motes_report_count("points", file->point_count);
    motes_report_count("triangles", file->triangle_count);
    motes_report_real("area", file->area);
    motes_report_real("triangle_area", triangle_area(file));
    report_bound("min", file, fmin);
    report_bound("max", file, fmax);
    motes_report_flag("has_velocity", file->velocities != NULL);
    motes_report_flag("has_color", file->colors != NULL);
    motes_report_flag("has_radius", file->radii != NULL);
    motes_report_close();
    motes_mesh_file_destroy(file);
    return MOTES_OK;
}

static void report_corner(const char *key, motes_vec3 middle, motes_vec3 extent, double side) {
    motes_report_open(key, '[');
    motes_report_real(NULL, middle.x + side * extent.x);
    motes_report_real(NULL, middle.y + side * extent.y);
    motes_report_real(NULL, middle.z + side * extent.z);
    motes_report_close();
}

static void report_vector_grid(const motes_geometry_def *def, motes_vec3 middle) {
    const size_t count = (size_t)def->counts[0] * def->counts[1] * def->counts[2];
    double longest = 0;
    for (const motes_vec3 *v = def->vectors; v < def->vectors + count; v++) {
        longest = fmax(longest, hypot(hypot((double)v->x, v->y), v->z));
    }
    motes_report_open(NULL, '{');
    motes_report_count("vectors", count);
    motes_report_open("counts", '[');
    for (int axis = 0; axis < 3; axis++) {
        motes_report_count(NULL, def->counts[axis]);
    }
    motes_report_close();
    report_corner("min", middle, def->extent, -0.5);
    report_corner("max", middle, def->extent, 0.5);
    motes_report_real("max_length", longest);
    motes_report_close();
}

static void report_height_map(const motes_geometry_def *def, const float *heights) {
    float low = 1, high = 0;
    for (size_t i = 0; i < (size_t)def->counts[0] * def->counts[2]; i++) {
        low = fminf(low, heights[i]);
        high = fmaxf(high, heights[i]);
    }
    motes_report_open(NULL, '{');
    motes_report_count("columns", def->counts[0]);
    motes_report_count("rows", def->counts[2]);
    motes_report_real("min_height", low);
    motes_report_real("max_height", high);
    motes_report_close();
}

static motes_status describe_grid(const char *path, bool has_vectors) {
    motes_arena arena = {0};
    motes_geometry_def def = {0};
    motes_vec3 middle;
    float *heights;
    const motes_status status = has_vectors ? motes_read_fga(&arena, path, &def, &middle)
                                            : motes_read_height_map(&arena, path, &def, &heights);
    if (status == MOTES_OK && has_vectors) {
        report_vector_grid(&def, middle);
    } else if (status == MOTES_OK) {
        report_height_map(&def, heights);
    }
    motes_arena_release(&arena);
    return status;
}

static motes_status info(int argc, char **argv) {
    const char *path = NULL;
    MOTES_TRY(motes_parse_options(&motes_info_command, argc, argv, NULL, NULL, &path));
    if (path) {
        const bool has_vectors = motes_has_extension(path, ".fga");
        return has_vectors || motes_has_extension(path, ".png") ? describe_grid(path, has_vectors)
                                                                : describe_mesh(path);
    }
    motes_report_open(NULL, '{');
    motes_report_text("version", motes_version());
    motes_report_text("compiler", MOTES_COMPILER);
    motes_report_text("build_type", MOTES_BUILD_TYPE);
    motes_report_flag("openmp", motes_has_openmp());
    motes_report_flag("mpi", motes_has_mpi());
    motes_report_flag("viewer", view_is_built_in());
    motes_report_flag("recast", motes_can_build_walkable());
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
    "info", "[FILE]", "Describe a mesh, point or grid file, or else this build and CPU",
    "A file's 'min' and 'max' are in its own coordinates and precision.\n\n"
    "'isa' and 'threads' are what the other commands use by default. 'isas' lists the instruction\n"
    "sets that --isa accepts here.\n",
    info};

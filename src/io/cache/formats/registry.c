#include "io/cache/formats/registry.h"
#include "io/cache/formats/usd.h"
#include "io/cache/formats/writers.h"
#include "io/util/names.h"

static const motes_format_names plain_names = {MOTES_NAMING_PLAIN,
                                               "vtkGhostType vtkOriginalPointIds"};
static const motes_format_names usd_names = {MOTES_NAMING_USD, "normals accelerations"};
static const motes_format_names bgeo_names = {MOTES_NAMING_BGEO, "Pw N"};
static const motes_format_names ply_names = {
    MOTES_NAMING_PLY, "nx ny nz pscale diffuse_red diffuse_green diffuse_blue"};

#define SIGNATURE(text) .signature = (text), .signature_size = sizeof(text) - 1
#define BGEO                                                                                       \
    .write = motes_write_bgeo, .names = &bgeo_names, .float_positions = true, .narrow_ids = true,  \
    .big_endian = true,                                                                            \
    SIGNATURE("BgeoV\0\0\0\5????\0\0\0\0\0\0\0\0\0\0\0\0????\0\0\0\0\0\0\0\0\0\0\0\0")

static const motes_format formats[] = {
    {".usdc", motes_write_usdc, &usd_names, SIGNATURE("PXR-USDC\0\x08"),
     .is_foreign = motes_usdc_is_foreign,
     .index = {{".usda", "#usda 1.0\n(\n    defaultPrim = \"" MOTES_USD_PRIM "\"\n    upAxis = ",
                motes_print_usd_index},
               {MOTES_USD_MANIFEST_ENDING, "#usda 1.0\n\nover \"" MOTES_USD_PRIM "\"\n{\n",
                motes_print_usd_manifest}},
     .index_refuses = "@\\", .index_is_edited = motes_usd_index_is_edited},
    {".bgeo", BGEO},
    {".bgeo.gz", BGEO, .gzip = true},
    {".vtu", motes_write_vtu, &plain_names,
     SIGNATURE("<?xml version=\"1.0\"?>\n<VTKFile type=\"UnstructuredGrid\" "
               "version=\"1.0\" byte_order=\"LittleEndian\" header_type=\"UInt64\">\n"
               "<UnstructuredGrid>\n<FieldData>\n"),
     .index = {{".pvd",
                "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                "<VTKFile type=\"Collection\" version=\"1.0\">\n<Collection>\n<DataSet timestep=",
                motes_print_pvd}},
     .index_refuses = ""},
    {".npy", motes_write_npy, &plain_names, SIGNATURE("\x93NUMPY\1\0??{'descr': [('position', ")},
    {".ply", motes_write_ply, &ply_names, .narrow_ids = true,
     SIGNATURE("ply\nformat binary_little_endian 1.0\ncomment up ?, metres per unit ")},
    {".png", motes_write_png,
     SIGNATURE("\x89PNG\r\n\x1a\n\0\0\0\rIHDR????????\x08\2\0\0\0????"
               "\0\0\0\1sRGB?????????IDAT")},
};

motes_status motes_format_of(const char *pattern, const motes_format **format) {
    motes_names names = {.typed = ""};
    for (size_t i = 0; i < MOTES_COUNT_OF(formats); i++) {
        if (motes_has_extension(pattern, formats[i].extension)) {
            *format = &formats[i];
            return MOTES_OK;
        }
        motes_names_add(&names, formats[i].extension);
    }
    return MOTES_FAIL(MOTES_ERROR_ARGUMENT, "%s: the extension picks the format, from %s", pattern,
                      names.list);
}

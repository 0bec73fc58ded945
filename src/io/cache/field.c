#include "io/cache/field.h"

motes_fields motes_fields_of(const motes_shot *shot, const motes_format *format) {
    motes_fields fields = {0};
    const motes_file_attribute *attribute;
    for (uint32_t slot = 0; (attribute = motes_attribute_in_slot(slot)); slot++) {
        motes_field field = {attribute->number, &attribute->about, MOTES_AS_FLOAT,
                             motes_shot_name_of(shot, format->names->naming, attribute)};
        if (field.about->type == MOTES_VALUE_UINT64) {
            field.encoding = format->narrow_ids ? MOTES_AS_INT32 : MOTES_AS_INT64;
        } else if (field.about->quantity == MOTES_QUANTITY_POINT && motes_shot_has_origin(shot)) {
            field.encoding = MOTES_AS_ABSOLUTE_DOUBLE;
        }
        if (shot->slots >> slot & 1) {
            fields.at[fields.count++] = field;
        }
    }
    return fields;
}

size_t motes_field_size(const motes_field *field) {
    size_t size = field->about->width;
    switch (field->encoding) {
    case MOTES_AS_BYTE:
        break;
    case MOTES_AS_FLOAT:
    case MOTES_AS_INT32:
    case MOTES_AS_DIAMETER:
        size *= 4;
        break;
    case MOTES_AS_INT64:
    case MOTES_AS_ABSOLUTE_DOUBLE:
        size *= 8;
        break;
    case MOTES_AS_ABSOLUTE_XYZ1:
        size = 4 * sizeof(float);
        break;
    }
    return size;
}

// The two files that are written from the table of calls.
#ifndef ZEROSET_TESTS_MANUAL_PAGES_H
#define ZEROSET_TESTS_MANUAL_PAGES_H

#include "engine/base/text.h"

// docs/reference.md
void zs_write_reference(zs_text *page);

// docs/zeroset.d.lua, for the Lua language server.
void zs_write_definitions(zs_text *page);

// One parameter of a call's form: "name: type".
typedef struct zs_form_parameter {
    const char *name;
    int name_length; // Without the ? of an optional one.
    bool is_optional;
    const char *type;
    int type_length;
} zs_form_parameter;

// Reads the next parameter and moves past it. False at the end of the form.
bool zs_form_next(const char **form, zs_form_parameter *parameter);

// Appends "a, b" for the form's parameters.
void zs_write_parameter_names(zs_text *page, const char *form, bool brackets_optional_ones);

#endif

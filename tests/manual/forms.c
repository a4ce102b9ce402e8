#include <string.h>

#include "pages.h"

bool zs_form_next(const char **form, zs_form_parameter *parameter) {
    const char *name = *form + strspn(*form, ", ");
    if (*name == '\0') {
        return false;
    }
    int name_length = (int)strcspn(name, "?:");
    const char *type = strchr(name, ' ') + 1;
    const char *end = type;
    for (int depth = 0; *end && (depth > 0 || *end != ','); end++) {
        depth += (strchr("({<", *end) != NULL) - (strchr(")}>", *end) != NULL);
    }
    *parameter =
        (zs_form_parameter){name, name_length, name[name_length] == '?', type, (int)(end - type)};
    *form = end;
    return true;
}

void zs_write_parameter_names(zs_text *page, const char *form, bool brackets_optional_ones) {
    zs_form_parameter parameter;
    for (const char *separator = ""; zs_form_next(&form, &parameter); separator = ", ") {
        bool bracketed = parameter.is_optional && brackets_optional_ones;
        zs_text_format(page, "%s%s%.*s%s", separator, bracketed ? "[" : "", parameter.name_length,
                       parameter.name, bracketed ? "]" : "");
    }
}

// Puts the printed parts together: as one file, or as a folder that can be edited and read back.
#include "codegen/source/listing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "codegen/source/field_text.h"
#include "codegen/source/stamp.h"
#include "engine/base/decimal.h"
#include "engine/base/file.h"

#define OPERATIONS_FILE "operations.cuh"
#define KERNEL_FILE "kernel_%u.cu"

// Appends the definitions to `text`, and all that follows them to `field`.
static void print_parts(const zs_program *program, zs_text *text, zs_text *field) {
    zs_printer printer = zs_printer_create(program, "");
    for (uint32_t kernel = 0; kernel < program->kernels.count; kernel++) {
        zs_print_kernel(&printer, field, kernel);
    }
    zs_print_ending(program, field);
    text->failed |= field->failed;
    if (!field->failed) {
        zs_print_definitions(&printer, text, false, field->bytes);
    }
    zs_printer_free(&printer);
}

char *zs_listing_source(const zs_program *program, zs_error *error) {
    zs_text text = {0};
    zs_text field = {0};
    zs_print_introduction(program, &text);
    print_parts(program, &text, &field);
    zs_text_move(&text, &field);
    return zs_text_finish(&text, error);
}

char *zs_listing_kernel(const zs_program *program, uint32_t kernel, zs_error *error) {
    zs_printer printer = zs_printer_create(program, "");
    zs_text text = {0};
    zs_text_add(&text, "#include \"" OPERATIONS_FILE "\"\n\n");
    zs_print_kernel(&printer, &text, kernel);
    zs_printer_free(&printer);
    return zs_text_finish(&text, error);
}

// Frees `contents`, which is NULL after a failure.
static bool save(const char *folder, const char *name, char *contents, zs_error *error) {
    char path[PATH_MAX];
    bool ok = contents && zs_path_join(path, folder, name, error) &&
              zs_file_write(path, contents, strlen(contents), error);
    free(contents);
    return ok;
}

static char *operations_file(const zs_program *program, zs_error *error) {
    zs_text text = {0};
    zs_text field = {0};
    zs_text_add(&text, "// The arithmetic and the operations that the kernels use.\n"
                       "#ifndef ZS_OPERATIONS\n#define ZS_OPERATIONS\n\n");
    print_parts(program, &text, &field);
    zs_text_add(&text, "#endif\n");
    zs_text_free(&field);
    return zs_text_finish(&text, error);
}

static char *field_file(const zs_program *program, zs_error *error) {
    char *source = zs_listing_source(program, error); // The same code as the files together.
    zs_stamp stamp;
    bool stamped = source && zs_stamp_create(program, source, &stamp, error);
    free(source);
    if (!stamped) {
        return NULL;
    }
    zs_text text = {0};
    zs_print_introduction(program, &text);
    zs_stamp_print(&stamp, &text);
    for (uint32_t kernel = 0; kernel < program->kernels.count; kernel++) {
        zs_text_format(&text, "#include \"" KERNEL_FILE "\"\n", kernel);
    }
    zs_text_add(&text, "\n");
    zs_print_ending(program, &text);
    return zs_text_finish(&text, error);
}

static char *arguments_file(const zs_program *program, zs_error *error) {
    zs_text text = {0};
    zs_text_add(&text, "");
    for (size_t i = 0; i < program->arguments.count; i++) {
        char line[ZS_DECIMAL_SIZE + 1];
        char *end = zs_decimal_float(line, program->arguments.items[i]);
        *end++ = '\n';
        zs_text_append(&text, line, end - line);
    }
    return zs_text_finish(&text, error);
}

bool zs_listing_save(const zs_program *program, const char *folder, zs_error *error) {
    bool ok = zs_folder_create(folder, error);
    for (uint32_t kernel = 0; ok && kernel < program->kernels.count; kernel++) {
        char name[32];
        snprintf(name, sizeof name, KERNEL_FILE, kernel);
        ok = save(folder, name, zs_listing_kernel(program, kernel, error), error);
    }
    return ok && save(folder, OPERATIONS_FILE, operations_file(program, error), error) &&
           save(folder, ZS_ARGUMENTS_FILE, arguments_file(program, error), error) &&
           save(folder, "report.json", zs_listing_report(program, error), error) &&
           save(folder, ZS_FIELD_FILE, field_file(program, error), error);
}

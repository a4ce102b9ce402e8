#include <stdio.h>
#include <stdlib.h>

#include "cli/console.h"
#include "cli/request.h"

static zs_form form_asked(const request *asked) {
    if (asked->report) {
        return ZS_FORM_REPORT;
    }
    if (asked->ptx) {
        return ZS_FORM_PTX;
    }
    return asked->tree ? ZS_FORM_TREE : ZS_FORM_CUDA;
}

static bool show_model(const request *asked, const zs_model *model, zs_error *error) {
    zs_form form = form_asked(asked);
    if (asked->output) {
        if (!zs_model_save_kernels(model, asked->output, asked->solid.split, error)) {
            return false;
        }
        console_note("saved the kernels in %s", asked->output);
        if (form == ZS_FORM_CUDA) {
            return true;
        }
    }
    char *text = zs_model_listing(model, form, asked->solid.split, error);
    if (!text) {
        return false;
    }
    console_erase_progress();
    fputs(text, stdout);
    zs_free(text);
    return true;
}

int command_kernel(const request *asked) {
    if (asked->report + asked->ptx + asked->tree > 1) {
        return console_usage("kernel", "give only one of --report, --ptx and --tree");
    }
    zs_error error;
    zs_model *model = zs_model_load(asked->scenes.items[0], &asked->load, &error);
    bool done = model && show_model(asked, model, &error);
    zs_model_destroy(model);
    return done ? EXIT_SUCCESS : console_failure(&error);
}

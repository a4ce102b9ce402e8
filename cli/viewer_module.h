// Loads the viewer's module, and calls the functions that viewer/window/viewer.h describes.
#ifndef ZEROSET_CLI_VIEWER_MODULE_H
#define ZEROSET_CLI_VIEWER_MODULE_H

#include "viewer/window/viewer.h"

zs_viewer_entry viewer_module_run;
zs_viewer_probe_entry viewer_module_probe;

#endif

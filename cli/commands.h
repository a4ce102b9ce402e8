// The commands. Each returns the program's exit status.
#ifndef ZEROSET_CLI_COMMANDS_H
#define ZEROSET_CLI_COMMANDS_H

#include "cli/request.h"

int command_export(const request *asked);
int command_mesh(const request *asked);
int command_kernel(const request *asked);
int command_eval(const request *asked);
int command_measure(const request *asked);
int command_render(const request *asked);
int command_slice(const request *asked);
int command_view(const request *asked);
int command_bench(const request *asked);
int command_doctor(const request *asked);

#endif

// What --help prints.
#ifndef ZEROSET_CLI_HELP_H
#define ZEROSET_CLI_HELP_H

#include <stdio.h>

#include "cli/request.h"

void help_overview(FILE *stream);
void help_command(const command *chosen);

#endif

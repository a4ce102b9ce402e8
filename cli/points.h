// Reads lines of "x y z" from a file descriptor, as people and programs really write them.
#ifndef ZEROSET_CLI_POINTS_H
#define ZEROSET_CLI_POINTS_H

#include "zeroset.h"

enum {
    POINT_TEXT_SIZE = 1 << 20,
    POINTS_PER_READ = POINT_TEXT_SIZE / 6 + 1, // The shortest line is "0 0 0\n".
};

// Where a header put the coordinates.
typedef struct point_columns {
    size_t count; // 0 while there has been no header.
    size_t places[3];
    char separator;
    bool is_needed; // It names other columns, or another order, so three bare numbers are no point.
} point_columns;

// Starts zeroed, but for its descriptor.
typedef struct point_reader {
    int descriptor;
    bool ended;
    uint64_t bytes_read;
    unsigned first_byte; // Tells the encoding.
    unsigned first_half; // Of a UTF-16 character whose other byte is still to come.
    uint64_t line;
    bool after_carriage_return;
    point_columns columns;
    size_t length;
    char text[POINT_TEXT_SIZE + 1];
    size_t count;
    float points[3 * POINTS_PER_READ];
} point_reader;

// Replaces the points with those of the lines that have arrived. It waits only once, so that a
// caller can answer a line before the next is sent. After a failure, the points are those before
// it.
bool points_read(point_reader *reader, zs_error *error);

#endif

#include "points.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char byte_order_mark[] = "\xef\xbb\xbf";

static bool fail_at(uint64_t line, const char *cause, const char *text, zs_error *error) {
    error->status = ZS_FAILED;
    snprintf(error->message, sizeof error->message, "line %" PRIu64 " of the input: %s%.80s", line,
             cause, text);
    return false;
}

static char *skip_blanks(char *text) {
    for (;;) {
        text += strspn(text, " \t");
        if (strncmp(text, "\xc2\xa0", 2) != 0) { // A no-break space, as pasted from a web page.
            return text;
        }
        text += 2;
    }
}

// Both gaps must be of one kind, or "1,5 2", with its decimal comma, would pass for three numbers.
static bool parse_point(char *text, float *point) {
    char gaps[3] = {0};
    for (int axis = 0; axis < 3; axis++) {
        char *end;
        point[axis] = strtof(text, &end);
        if (end == text || !isfinite(point[axis])) {
            return false;
        }
        text = skip_blanks(end);
        if (*text == ',' || *text == ';') {
            gaps[axis] = *text;
            text = skip_blanks(text + 1);
        } else if (axis < 2 && text == end) {
            return false;
        }
    }
    return gaps[0] == gaps[1] && (*text == '\0' || *text == '#');
}

static bool parse_line(point_reader *reader, char *line, size_t length, zs_error *error) {
    reader->line++;
    if (strlen(line) < length || line[0] == '\xff' || line[0] == '\xfe') {
        return fail_at(reader->line, "it is UTF-16 or binary; save it as UTF-8", "", error);
    }
    if (strncmp(line, byte_order_mark, strlen(byte_order_mark)) == 0) {
        line += strlen(byte_order_mark);
    }
    line = skip_blanks(line);
    if (*line == '\0' || *line == '#') {
        return true;
    }
    if (!parse_point(line, reader->points + 3 * reader->count)) {
        return fail_at(reader->line, "expected three finite numbers, as in 1.5 0 -2, not: ", line,
                       error);
    }
    reader->count++;
    return true;
}

// Leaves an unfinished last line at the start of the text.
static bool parse_lines(point_reader *reader, zs_error *error) {
    size_t start = 0;
    for (size_t end = 0; end < reader->length; end++) {
        char character = reader->text[end];
        bool second_half = character == '\n' && reader->after_carriage_return && end == start;
        if (character != '\n' && character != '\r') {
            continue;
        }
        reader->after_carriage_return = character == '\r';
        reader->text[end] = '\0';
        if (!second_half && !parse_line(reader, reader->text + start, end - start, error)) {
            return false;
        }
        start = end + 1;
    }
    reader->length -= start;
    memmove(reader->text, reader->text + start, reader->length);
    return reader->length < POINT_TEXT_SIZE ||
           fail_at(reader->line + 1, "it is too long", "", error);
}

bool points_read(point_reader *reader, zs_error *error) {
    reader->count = 0;
    ssize_t arrived =
        read(reader->descriptor, reader->text + reader->length, POINT_TEXT_SIZE - reader->length);
    if (arrived < 0) {
        return errno == EINTR || fail_at(reader->line + 1, "", strerror(errno), error);
    }
    reader->length += (size_t)arrived;
    reader->ended = arrived == 0;
    if (reader->ended) {
        reader->text[reader->length++] = '\n';
    }
    return parse_lines(reader, error);
}

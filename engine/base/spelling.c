#include "engine/base/spelling.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

static int least(int a, int b) {
    return a < b ? a : b;
}

static bool same_letter(char a, char b) {
    bool is_letter = (a | ' ') >= 'a' && (a | ' ') <= 'z';
    return is_letter ? (a | ' ') == (b | ' ') : a == b;
}

// The restricted Damerau-Levenshtein distance: the fewest insertions, deletions, changes and swaps
// of neighbours that turn a into b.
static int edit_distance(const char *a, const char *b) {
    int rows = (int)strnlen(a, ZS_LONGEST_NAME);
    int columns = (int)strnlen(b, ZS_LONGEST_NAME);
    int edits[ZS_LONGEST_NAME + 1][ZS_LONGEST_NAME + 1] = {{0}};
    for (int i = 0; i <= rows; i++) {
        for (int j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                edits[i][j] = i + j;
                continue;
            }
            int change = edits[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]);
            edits[i][j] = least(change, least(edits[i - 1][j], edits[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                edits[i][j] = least(edits[i][j], edits[i - 2][j - 2] + 1);
            }
        }
    }
    return edits[rows][columns];
}

void zs_spelling_consider(zs_spelling *spelling, const char *candidate) {
    if (strlen(candidate) > ZS_LONGEST_NAME) {
        return;
    }
    int distance = edit_distance(spelling->written, candidate);
    bool wins_tie = distance == spelling->distance && strcmp(candidate, spelling->nearest) < 0;
    if (spelling->advice[0] == '\0' || distance < spelling->distance || wins_tie) {
        spelling->distance = distance;
        snprintf(spelling->nearest, sizeof spelling->nearest, "%s", candidate);
        snprintf(spelling->advice, sizeof spelling->advice, "; did you mean '%s'?", candidate);
    }
}

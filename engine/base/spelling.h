// Finds the valid name that is nearest to a misspelt one.
#ifndef ZEROSET_BASE_SPELLING_H
#define ZEROSET_BASE_SPELLING_H

enum {
    ZS_LONGEST_NAME = 48
};

// Start with `written` set and the rest zeroed.
typedef struct zs_spelling {
    const char *written;
    char nearest[ZS_LONGEST_NAME + 1];
    int distance;
    char advice[ZS_LONGEST_NAME + 32]; // "; did you mean 'NAME'?", or empty while there is none.
} zs_spelling;

// The outcome does not depend on the order in which candidates come.
void zs_spelling_consider(zs_spelling *spelling, const char *candidate);

#endif

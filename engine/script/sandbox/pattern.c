#include "engine/script/sandbox/pattern.h"

#include <ctype.h>
#include <string.h>

#include "engine/script/sandbox/meter.h"

// Lua's matcher gives up before it has this many choices or captures open.
enum {
    MOST_CHOICES = 256,
    MOST_CAPTURES = 32,
};

typedef enum outcome {
    GOES_ON,
    FAILS,
    MATCHES,
    MALFORMED,
} outcome;

// Where the matcher stands. Going back to one also forgets the captures opened since.
typedef struct position {
    const char *subject;
    const char *pattern;
    int capture_count;
    uint32_t open_captures; // One bit each.
} position;

// A repeated item that could match another number of times.
typedef struct choice {
    position after;
    const char *item;     // Of one that takes as few as it can, and otherwise NULL.
    const char *shortest; // Of one that takes as many as it can: where its fewest end.
} choice;

typedef struct matcher {
    lua_State *lua;
    const char *subject_start;
    const char *subject_end;
    const char *pattern_end;
    position now;
    const char *captures[MOST_CAPTURES][2]; // The end is NULL for a position capture.
    choice choices[MOST_CHOICES];
    int choice_count;
} matcher;

static bool is_in_class(unsigned char character, unsigned char class) {
    static const char letters[] = "acdglpsuwx";
    static int (*const tests[])(int) = {isalpha, iscntrl, isdigit, isgraph, islower,
                                        ispunct, isspace, isupper, isalnum, isxdigit};
    const char *found = memchr(letters, tolower(class), sizeof letters - 1);
    if (!found) {
        // Some releases still know %z, the zero byte.
        return tolower(class) == 'z' ? (character == 0) == (class == 'z') : character == class;
    }
    return (tests[found - letters](character) != 0) == (islower(class) != 0);
}

static bool is_in_set(unsigned char character, const char *set, const char *closing) {
    bool is_negated = set[1] == '^';
    for (const char *at = set + 1 + is_negated; at < closing; at++) {
        bool found = character == (unsigned char)*at;
        if (*at == '%') {
            found = is_in_class(character, (unsigned char)*++at);
        } else if (at[1] == '-' && at + 2 < closing) {
            found = character >= (unsigned char)at[0] && character <= (unsigned char)at[2];
            at += 2;
        }
        if (found) {
            return !is_negated;
        }
    }
    return is_negated;
}

// The end of an item that matches one character, or NULL if it has none.
static const char *end_of_item(const matcher *state, const char *item) {
    if (*item != '[') {
        const char *end = item + (*item == '%' ? 2 : 1);
        return end <= state->pattern_end ? end : NULL;
    }
    const char *first = item + 1 + (item[1] == '^');
    for (const char *at = first; at < state->pattern_end; at++) {
        if (*at == ']' && at != first) {
            return at + 1;
        }
        at += *at == '%';
    }
    return NULL;
}

static bool item_matches(matcher *state, const char *subject, const char *item, const char *end) {
    zs_meter_work(state->lua, 4 + (size_t)(end - item));
    if (subject >= state->subject_end) {
        return false;
    }
    switch (*item) {
    case '.':
        return true;
    case '%':
        return is_in_class((unsigned char)*subject, (unsigned char)item[1]);
    case '[':
        return is_in_set((unsigned char)*subject, item, end - 1);
    default:
        return *subject == *item;
    }
}

static outcome take_item(matcher *state) {
    position *now = &state->now;
    const char *item = now->pattern;
    const char *end = end_of_item(state, item);
    if (!end || state->choice_count == MOST_CHOICES) {
        return MALFORMED;
    }
    char repeat = strchr("?*+-", *end) ? *end : '\0';
    now->pattern = end + (repeat != '\0');
    if (!item_matches(state, now->subject, item, end)) {
        return repeat == '\0' || repeat == '+' ? FAILS : GOES_ON;
    }
    if (repeat == '-') {
        state->choices[state->choice_count++] = (choice){*now, .item = item};
        return GOES_ON;
    }
    const char *shortest = now->subject + (repeat == '+');
    now->subject++;
    while ((repeat == '*' || repeat == '+') && item_matches(state, now->subject, item, end)) {
        now->subject++;
    }
    if (repeat != '\0') {
        state->choices[state->choice_count++] = (choice){*now, .shortest = shortest};
    }
    return GOES_ON;
}

static outcome take_balanced(matcher *state) {
    position *now = &state->now;
    if (now->pattern + 3 >= state->pattern_end) {
        return MALFORMED;
    }
    char opening = now->pattern[2];
    char closing = now->pattern[3];
    now->pattern += 4;
    if (now->subject >= state->subject_end || *now->subject != opening) {
        return FAILS;
    }
    for (size_t depth = 1; ++now->subject < state->subject_end;) {
        zs_meter_work(state->lua, 2);
        if (*now->subject != closing) {
            depth += *now->subject == opening;
        } else if (--depth == 0) {
            now->subject++;
            return GOES_ON;
        }
    }
    return FAILS;
}

static outcome take_frontier(matcher *state) {
    position *now = &state->now;
    const char *set = now->pattern + 2;
    now->pattern = *set == '[' ? end_of_item(state, set) : NULL;
    if (!now->pattern) {
        return MALFORMED;
    }
    zs_meter_work(state->lua, (size_t)(now->pattern - set));
    unsigned char before = now->subject > state->subject_start ? now->subject[-1] : 0;
    bool enters = !is_in_set(before, set, now->pattern - 1) &&
                  is_in_set((unsigned char)*now->subject, set, now->pattern - 1);
    return enters ? GOES_ON : FAILS;
}

static outcome take_captured_text(matcher *state) {
    position *now = &state->now;
    int capture = now->pattern[1] - '1';
    now->pattern += 2;
    if (capture < 0 || capture >= now->capture_count || now->open_captures >> capture & 1) {
        return MALFORMED;
    }
    const char *start = state->captures[capture][0];
    const char *end = state->captures[capture][1];
    if (!end || end - start > state->subject_end - now->subject) {
        return FAILS;
    }
    zs_meter_work(state->lua, (size_t)(end - start));
    now->subject += end - start;
    return memcmp(start, now->subject - (end - start), (size_t)(end - start)) ? FAILS : GOES_ON;
}

static outcome take_bracket(matcher *state) {
    position *now = &state->now;
    if (*now->pattern++ == ')') {
        if (now->open_captures == 0) {
            return MALFORMED;
        }
        int innermost = 31 - __builtin_clz(now->open_captures);
        state->captures[innermost][1] = now->subject;
        now->open_captures ^= 1U << innermost;
        return GOES_ON;
    }
    if (now->capture_count == MOST_CAPTURES) {
        return MALFORMED;
    }
    bool is_position = *now->pattern == ')';
    now->pattern += is_position;
    now->open_captures |= (uint32_t)!is_position << now->capture_count;
    state->captures[now->capture_count][0] = now->subject;
    state->captures[now->capture_count++][1] = NULL;
    return GOES_ON;
}

static outcome take_step(matcher *state) {
    const char *pattern = state->now.pattern;
    zs_meter_work(state->lua, 4);
    if (pattern == state->pattern_end) {
        return MATCHES;
    }
    if (*pattern == '$' && pattern + 1 == state->pattern_end) {
        return state->now.subject == state->subject_end ? MATCHES : FAILS;
    }
    if (*pattern == '(' || *pattern == ')') {
        return take_bracket(state);
    }
    if (*pattern == '%' && (pattern[1] == 'b' || pattern[1] == 'f')) {
        return pattern[1] == 'b' ? take_balanced(state) : take_frontier(state);
    }
    bool refers_back = *pattern == '%' && isdigit((unsigned char)pattern[1]);
    return refers_back ? take_captured_text(state) : take_item(state);
}

// Moves to the next way in which the latest repeated item can match.
static outcome go_back(matcher *state) {
    for (; state->choice_count > 0; state->choice_count--) {
        choice *latest = &state->choices[state->choice_count - 1];
        position *after = &latest->after;
        bool has_more = latest->item
                            ? item_matches(state, after->subject, latest->item, after->pattern - 1)
                            : after->subject > latest->shortest;
        if (has_more) {
            after->subject += latest->item ? 1 : -1;
            state->now = *after;
            return GOES_ON;
        }
    }
    return FAILS;
}

static outcome match_at(matcher *state, const char *subject, const char *pattern) {
    state->now = (position){.subject = subject, .pattern = pattern};
    state->choice_count = 0;
    outcome result = GOES_ON;
    while (result == GOES_ON) {
        result = take_step(state);
        result = result == FAILS ? go_back(state) : result;
    }
    return result;
}

lua_Integer zs_pattern_dry_run(lua_State *lua, const zs_pattern_search *search) {
    matcher state;
    state.lua = lua;
    state.subject_start = search->subject;
    state.subject_end = search->subject + search->subject_length;
    state.pattern_end = search->pattern + search->pattern_length;
    lua_Integer matches = 0;
    const char *end_of_last_match = NULL;
    for (size_t at = search->start;
         at <= search->subject_length && matches < search->most_matches;) {
        outcome result = match_at(&state, search->subject + at, search->pattern);
        if (result == MATCHES && state.now.subject != end_of_last_match) {
            end_of_last_match = state.now.subject;
            at = (size_t)(end_of_last_match - search->subject);
            matches++;
            zs_meter_work(lua, search->work_per_match);
        } else {
            at++;
        }
        if (result == MALFORMED || search->is_anchored) {
            break;
        }
    }
    return matches;
}

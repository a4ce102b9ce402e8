// Turns a brick's tape into its itinerary: the generated units that a ray calls there, in order,
// each with the guards that skip what pruning has dropped.
#ifndef ZEROSET_TRACE_ITINERARY_H
#define ZEROSET_TRACE_ITINERARY_H

#include "trace/leg.h"

// How the statements are cut, which need not be as they are for the mesher.
typedef struct zs_unit_tables {
    const zs_seat *seats;
    const zs_unit *units;
    const zs_wire *wires;
    const unsigned *kernels; // For each unit.
} zs_unit_tables;

typedef struct zs_itineraries {
    zs_unit_tables plan;
    zs_leg *legs;
    size_t room;          // Of `legs`.
    unsigned *first_legs; // For each brick.
} zs_itineraries;

// With its guards, in the size of a zs_leg.
ZS_INLINE unsigned zs_leg_size(const zs_unit *unit) {
    const unsigned guards_in_size = 4 * ZS_LEG_GUARDS_IN_WORD;
    return 1 + (unit->guard_count + guards_in_size - 1) / guards_in_size;
}

ZS_INLINE unsigned zs_itinerary_size(const zs_unit_tables *plan, zs_tape tape) {
    unsigned size = 0;
    unsigned unit = ZS_NONE;
    for (unsigned place = 0; place < tape.length; place++) {
        unsigned next = plan->seats[zs_word_statement(zs_tape_word(tape, place))].unit;
        size += next == unit ? 0 : zs_leg_size(&plan->units[next]);
        unit = next;
    }
    return size;
}

// Every guard starts dead. Returns the leg's size.
ZS_INLINE unsigned zs_begin_leg(const zs_itineraries *all, unsigned unit_index, zs_leg *leg) {
    const zs_unit *unit = &all->plan.units[unit_index];
    const zs_leg head = {all->plan.kernels[unit_index], unit->arguments, unit->wires, 0};
    const zs_leg no_guards = {0, 0, 0, 0};
    unsigned size = zs_leg_size(unit);
    for (unsigned i = 0; i < size; i++) {
        leg[i] = i == 0 ? head : no_guards;
    }
    return size;
}

// Fills as much as zs_itinerary_size gave, from `leg` on.
ZS_INLINE void zs_write_itinerary(const zs_itineraries *all, zs_tape tape, zs_leg *leg) {
    unsigned unit = ZS_NONE;
    unsigned size = 0;
    for (unsigned place = 0; place < tape.length; place++) {
        unsigned word = zs_tape_word(tape, place);
        zs_seat seat = all->plan.seats[zs_word_statement(word)];
        if (seat.unit != unit) {
            unit = seat.unit;
            leg->onward = size;
            leg += size;
            size = zs_begin_leg(all, unit, leg);
        }
        if (seat.guard != ZS_NONE) {
            unsigned *guards = (unsigned *)(leg + 1) + seat.guard / ZS_LEG_GUARDS_IN_WORD;
            *guards |= zs_word_mode(word) << seat.guard % ZS_LEG_GUARDS_IN_WORD * 2;
        }
    }
}

#endif

// Turns a brick's tape into work for the compiled kernels.
//
// Each unit that has a live statement gets a ticket: the modes of its guards, and the buffers of
// its inputs and outputs. The tickets of one chain are linked into a job, which one warp runs.
// So a sub-kernel runs only where it can matter, and only values that are read get a buffer.
#ifndef ZEROSET_KERNELS_TAPE_JOBS_H
#define ZEROSET_KERNELS_TAPE_JOBS_H

#include "runtime/kernels/tape/tape.h"

#define ZS_GUARDS_IN_WORD 16

// How a program is split, in the memory of the processor that runs it.
typedef struct zs_plan {
    const zs_seat *seats;
    const zs_unit *units;
    const zs_wire *wires;
    unsigned unit_count;
    unsigned stage_count;
} zs_plan;

// The words that start a ticket. The guards follow, and then a buffer, counted within the brick,
// for each input and each output; or ZS_NONE.
enum zs_ticket_word {
    ZS_TICKET_UNIT,
    ZS_TICKET_ARGUMENTS,
    ZS_TICKET_NEXT,  // How many words on the job's next ticket is, or 0.
    ZS_TICKET_PLACE, // ZS_NONE unless it starts a job. Then free for the job's place in its stage.
    ZS_TICKET_GUARDS,
};

ZS_INLINE unsigned zs_ticket_inputs(unsigned guard_count) {
    return ZS_TICKET_GUARDS + (guard_count + ZS_GUARDS_IN_WORD - 1) / ZS_GUARDS_IN_WORD;
}

// Whole quads, since a GPU writes four scattered words as quickly as one.
ZS_INLINE unsigned zs_ticket_words(const zs_unit *unit) {
    unsigned words = zs_ticket_inputs(unit->guard_count) + unit->input_count + unit->output_count;
    return (words + 3) / 4 * 4;
}

// The last stage finishes every brick, even one in which it only hands a value on.
ZS_INLINE bool zs_needs_closing_ticket(const zs_plan *plan, unsigned last_unit) {
    return plan->units[last_unit].stage + 1 != plan->stage_count;
}

ZS_INLINE unsigned zs_count_ticket_words(const zs_plan *plan, zs_tape tape) {
    unsigned words = 0;
    unsigned unit = ZS_NONE;
    for (unsigned place = 0; place < tape.length; place++) {
        unsigned next = plan->seats[zs_word_statement(zs_tape_word(tape, place))].unit;
        words += next == unit ? 0 : zs_ticket_words(&plan->units[next]);
        unit = next;
    }
    const zs_unit *closing = &plan->units[plan->unit_count - 1];
    return words + (zs_needs_closing_ticket(plan, unit) ? zs_ticket_words(closing) : 0);
}

typedef struct zs_ticket_writer {
    const zs_plan *plan;
    unsigned *words;   // Aligned for quads.
    unsigned *writers; // For each register, times `stride`: the ticket that last wrote it.
    unsigned stride;
    unsigned end;
    unsigned buffer_count; // With none, there is one job, and it starts at the first ticket.
    // The latest ticket and the one before are remembered, since reading them back is slow.
    unsigned open;
    zs_unit unit;
    unsigned previous;
    unsigned previous_chain;
    unsigned guard_word; // Which of the open ticket's words `guards` is.
    unsigned guards;
} zs_ticket_writer;

ZS_INLINE void zs_flush_guards(zs_ticket_writer *writer) {
    if (writer->guards) {
        writer->words[writer->open + ZS_TICKET_GUARDS + writer->guard_word] = writer->guards;
    }
    writer->guards = 0;
}

ZS_INLINE void zs_set_guard(zs_ticket_writer *writer, unsigned guard, unsigned mode) {
    if (guard / ZS_GUARDS_IN_WORD != writer->guard_word) {
        zs_flush_guards(writer);
        writer->guard_word = guard / ZS_GUARDS_IN_WORD;
    }
    writer->guards |= mode << guard % ZS_GUARDS_IN_WORD * 2;
}

ZS_INLINE void zs_open_ticket(zs_ticket_writer *writer, unsigned unit_index) {
    zs_flush_guards(writer);
    writer->previous = writer->open;
    writer->previous_chain = writer->unit.chain;
    writer->unit = writer->plan->units[unit_index];
    writer->open = writer->end;
    writer->end += zs_ticket_words(&writer->unit);

    zs_quad *quads = (zs_quad *)(writer->words + writer->open);
    zs_quad quad = {{unit_index, writer->unit.arguments, 0, 0}};
    quads[0] = quad;
    for (unsigned first = 4; first < writer->end - writer->open; first += 4) {
        for (unsigned i = 0; i < 4; i++) {
            quad.words[i] = first + i < zs_ticket_inputs(writer->unit.guard_count) ? 0 : ZS_NONE;
        }
        quads[first / 4] = quad;
    }
}

// The wire is always there: pruning only ever leaves a value in the register that it was due in.
ZS_INLINE unsigned zs_find_wire(const zs_wire *wires, unsigned first, unsigned holder) {
    while (wires[first].holder != holder) {
        first++;
    }
    return first;
}

// The buffer in which a ticket leaves a register, chosen when it is first asked for.
ZS_INLINE unsigned zs_output_buffer(zs_ticket_writer *writer, unsigned *ticket, unsigned holder) {
    const zs_unit *unit = &writer->plan->units[ticket[ZS_TICKET_UNIT]];
    const zs_wire *wires = writer->plan->wires + unit->wires;
    unsigned *buffers = ticket + zs_ticket_inputs(unit->guard_count);
    unsigned output = zs_find_wire(wires, unit->input_count, holder);
    if (buffers[output] == ZS_NONE) {
        unsigned spent = wires[output].recycles ? buffers[wires[output].recycles - 1] : ZS_NONE;
        buffers[output] = spent == ZS_NONE ? writer->buffer_count++ : spent;
    }
    return buffers[output];
}

// Brings a register's value to the open ticket.
ZS_INLINE void zs_supply_register(zs_ticket_writer *writer, unsigned holder) {
    if (holder < ZS_INPUT_REGISTERS || writer->writers[holder * writer->stride] == writer->open) {
        return;
    }
    unsigned source_start = writer->writers[holder * writer->stride];
    unsigned *source = writer->words + source_start;
    unsigned *ticket = writer->words + writer->open;
    const zs_unit *unit = &writer->unit;
    unsigned chain = source_start == writer->previous
                         ? writer->previous_chain
                         : writer->plan->units[source[ZS_TICKET_UNIT]].chain;
    if (chain == unit->chain) {
        source[ZS_TICKET_NEXT] = (unsigned)(ticket - source);
        ticket[ZS_TICKET_PLACE] = ZS_NONE;
        return;
    }
    unsigned input = zs_find_wire(writer->plan->wires + unit->wires, 0, holder);
    ticket[zs_ticket_inputs(unit->guard_count) + input] = zs_output_buffer(writer, source, holder);
}

ZS_INLINE void zs_wire_statement(zs_ticket_writer *writer, zs_statement statement, unsigned mode) {
    for (unsigned axis = 0; statement.point >= ZS_INPUT_REGISTERS && axis < 3; axis++) {
        zs_supply_register(writer, statement.point + axis);
    }
    for (unsigned i = 0; i < 3; i++) {
        if (zs_reads_operand(statement, mode, i)) {
            zs_supply_register(writer, statement.operands[i]);
        }
    }
    for (unsigned i = 0; i < zs_result_width(statement); i++) {
        writer->writers[(statement.result + i) * writer->stride] = writer->open;
    }
}

// Fills as many words as zs_count_ticket_words gave.
ZS_INLINE void zs_write_tickets(zs_ticket_writer *writer, const zs_code *code, zs_tape tape) {
    const zs_plan *plan = writer->plan;
    unsigned unit = ZS_NONE;
    for (unsigned place = 0; place < tape.length; place++) {
        unsigned word = zs_tape_word(tape, place);
        zs_seat seat = plan->seats[zs_word_statement(word)];
        zs_statement statement = zs_fetch_statement(code, zs_word_statement(word));
        if (seat.unit != unit) {
            unit = seat.unit;
            zs_open_ticket(writer, unit);
        }
        if (seat.guard != ZS_NONE) {
            zs_set_guard(writer, seat.guard, zs_word_mode(word));
        }
        if (plan->unit_count > 1) {
            zs_wire_statement(writer, statement, zs_word_mode(word));
        }
    }
    if (zs_needs_closing_ticket(plan, unit)) {
        zs_open_ticket(writer, plan->unit_count - 1);
        zs_supply_register(writer, code->result);
    }
    zs_flush_guards(writer);
}

// From the word of a ticket that holds this guard.
ZS_INLINE unsigned zs_guard_mode(unsigned guards, unsigned guard) {
    return guards >> guard % ZS_GUARDS_IN_WORD * 2 & ZS_BOTH;
}

#endif

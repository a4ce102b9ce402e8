// A program's figures as JSON, and a tree as a Graphviz graph.
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "codegen/source/listing.h"
#include "engine/base/escape.h"
#include "engine/model/tree_size.h"

static void report_kernels(const zs_program *program, zs_text *text) {
    for (size_t i = 0; i < program->kernels.count; i++) {
        const zs_kernel *kernel = &program->kernels.items[i];
        const zs_unit *unit = &program->units.items[kernel->unit];
        const zs_stage *stage = &program->stages.items[unit->stage];
        zs_text_format(text,
                       "    {\"nodes\": %u, \"registers\": %u, \"uses\": %u, \"inputs\": %d, "
                       "\"outputs\": %d, \"level\": %u, \"stream\": %u}%s\n",
                       unit->end - unit->begin, kernel->registers, kernel->unit_count,
                       unit->input_count, unit->output_count, stage->level,
                       stage->rank % ZS_DEFAULT_STREAMS, i + 1 < program->kernels.count ? "," : "");
    }
}

static void report_stages(const zs_program *program, zs_text *text) {
    for (size_t i = 0; i < program->stages.count; i++) {
        const zs_stage *stage = &program->stages.items[i];
        zs_text_format(text,
                       "    {\"kernel\": %u, \"uses\": %u, \"level\": %u, \"stream\": %u}%s\n",
                       stage->kernel, stage->unit_count, stage->level,
                       stage->rank % ZS_DEFAULT_STREAMS, i + 1 < program->stages.count ? "," : "");
    }
}

char *zs_listing_report(const zs_program *program, zs_error *error) {
    zs_tree_size size;
    if (!zs_tree_measure(program->shape, &size, error)) {
        return NULL;
    }
    uint64_t bound = size.height * (size.arity ? size.arity - 1 : 0) + 1;
    zs_text text = {0};
    zs_text_format(&text,
                   "{\n  \"nodes\": %" PRIu64 ",\n  \"distinct_nodes\": %" PRIu64
                   ",\n  \"height\": %" PRIu64 ",\n  \"arity\": %" PRIu64
                   ",\n  \"register_bound\": %" PRIu64 ",\n",
                   size.nodes, size.distinct_nodes, size.height, size.arity, bound);
    zs_text_format(&text,
                   "  \"registers\": %u,\n  \"coordinate_registers\": %u,\n  \"statements\": %zu,\n"
                   "  \"arguments\": %zu,\n  \"argument_memory\": \"%s\",\n  \"kernels\": [\n",
                   program->value_registers, program->register_count - program->value_registers,
                   program->statements.count, program->arguments.count,
                   zs_program_fits_constant_memory(program) ? "constant" : "global");
    report_kernels(program, &text);
    zs_text_add(&text, "  ],\n  \"launches\": [\n");
    report_stages(program, &text);
    zs_text_add(&text, "  ]\n}\n");
    return zs_text_finish(&text, error);
}

static void print_vertex(zs_text *text, const zs_node *node) {
    zs_text_format(text, "  n%u [label=\"%s", node->id, zs_operations[node->op].name);
    for (int i = 0; i < zs_operation_argument_count(node->op); i++) {
        zs_text_format(text, " %g", node->arguments[i]);
    }
    if (node->source.file) {
        const char *slash = strrchr(node->source.file, '/');
        zs_text_add(text, "\\n");
        zs_text_add_escaped(text, slash ? slash + 1 : node->source.file, ZS_ESCAPE_JSON);
        zs_text_format(text, ":%d", node->source.line);
    }
    zs_text_add(text, "\"];\n");
}

char *zs_listing_tree(const zs_node *shape, zs_error *error) {
    // Children have lower ids than their parents, so one pass downward meets every node.
    const zs_node **reached = calloc((size_t)shape->id + 1, sizeof *reached);
    zs_text text = {.failed = !reached};
    zs_text_add(&text, "digraph scene {\n  ordering=out;\n  node [shape=box];\n");
    for (uint32_t id = shape->id + 1; reached && id-- > 0;) {
        const zs_node *node = id == shape->id ? shape : reached[id];
        if (node) {
            print_vertex(&text, node);
        }
        for (uint32_t i = 0; node && i < node->child_count; i++) {
            reached[node->children[i]->id] = node->children[i];
            zs_text_format(&text, "  n%u -> n%u;\n", id, node->children[i]->id);
        }
    }
    zs_text_add(&text, "}\n");
    free(reached);
    return zs_text_finish(&text, error);
}

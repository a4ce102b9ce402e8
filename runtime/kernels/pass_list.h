// The passes of remeshing, for the back ends to compile and the host to name.
#ifndef ZEROSET_KERNELS_PASS_LIST_H
#define ZEROSET_KERNELS_PASS_LIST_H

// X(ID, function, how many items are worth a CPU thread). Each list is one kernel on a GPU, so
// that the light passes do not pay for the registers of the heavy ones.

// function(work, item)
#define ZS_LIGHT_PASSES(X)                                                                         \
    X(LIST_FLAGGED, zs_list_flagged, 65536)                                                        \
    X(LIST_STEPS, zs_list_steps, 65536)                                                            \
    X(FLAG_FIRST_CORNER, zs_flag_first_corner, 16384)                                              \
    X(NUMBER_CORNER, zs_number_corner, 16384)                                                      \
    X(LOAD_VERTEX, zs_load_vertex, 32768)                                                          \
    X(LOAD_TRIANGLE, zs_load_triangle, 16384)                                                      \
    X(PAIR_HALF_EDGES, zs_pair_half_edges, 4096)                                                   \
    X(FLAG_VERTEX, zs_flag_vertex, 32768)                                                          \
    X(FLAG_TRIANGLE, zs_flag_triangle, 32768)                                                      \
    X(NOTE_SEAM_VERTEX, zs_note_seam_vertex, 65536)                                                \
    X(FLAG_NEW_VERTEX, zs_flag_new_vertex, 32768)                                                  \
    X(PACK_VERTEX, zs_pack_vertex, 32768)                                                          \
    X(PACK_TRIANGLE, zs_pack_triangle, 32768)                                                      \
    X(BEGIN_COMPONENT, zs_begin_component, 65536)                                                  \
    X(JOIN_COMPONENTS, zs_join_components, 16384)                                                  \
    X(DROP_SMALL_TRIANGLE, zs_drop_small_triangle, 32768)                                          \
    X(DROP_SMALL_VERTEX, zs_drop_small_vertex, 32768)                                              \
    X(FIND_MORTON_CODE, zs_find_morton_code, 16384)                                                \
    X(COUNT_DIGITS, zs_count_digits, 1024)                                                         \
    X(SCATTER_BY_DIGIT, zs_scatter_by_digit, 512)                                                  \
    X(BOUND_NODE, zs_bound_node, 16384)                                                            \
    X(FIND_FLAT_VERTEX, zs_find_flat_vertex, 16384)                                                \
    X(CHOOSE_VERTEX, zs_choose_vertex, 16384)                                                      \
    X(APPLY_COARSENING, zs_apply_coarsening, 16384)                                                \
    X(CLAIM_CORE, zs_claim_core, 16384)                                                            \
    X(CHOOSE_EDIT, zs_choose_edit, 8192)                                                           \
    X(LOCATE_DEVIATION, zs_locate_deviation, 1)                                                    \
    X(FLAG_FAULTY, zs_flag_faulty, 32768)                                                          \
    X(FLAG_SPLIT, zs_flag_split, 32768)

#define ZS_GEOMETRY_PASSES(X)                                                                      \
    X(ACTIVATE_WANTED, zs_activate_wanted, 8192)                                                   \
    X(COUNT_CONTOUR, zs_count_contour, 2048)                                                       \
    X(EMIT_CONTOUR, zs_emit_contour, 1024)                                                         \
    X(WEIGH_COMPONENT, zs_weigh_component, 16384)                                                  \
    X(FIND_ATTACHMENT, zs_find_attachment, 16384)                                                  \
    X(MARK_SHARPENED, zs_mark_sharpened, 8192)                                                     \
    X(FLAG_NEAR_SHARPENED, zs_flag_near_sharpened, 8192)                                           \
    X(COUNT_CROSSING, zs_count_crossing, 256)                                                      \
    X(BEGIN_QUADRIC, zs_begin_quadric, 16384)                                                      \
    X(PROPOSE_EDIT, zs_propose_edit, 1024)                                                         \
    X(RANK_REPAIR, zs_rank_repair, 4096)                                                           \
    X(STAKE_CAVITY, zs_stake_cavity, 2048)                                                         \
    X(TEST_FAN, zs_test_fan, 32)                                                                   \
    X(APPLY_EDIT, zs_apply_edit, 2048)                                                             \
    X(KEEP_SAMPLE, zs_keep_sample, 16384)                                                          \
    X(ATTACH_SAMPLE, zs_attach_sample, 1024)                                                       \
    X(VERIFY_SAMPLES, zs_verify_samples, 1024)                                                     \
    X(MARK_FAULT, zs_mark_fault, 16384)

// function(work, item, reader)
#define ZS_FIELD_PASSES(X)                                                                         \
    X(FIND_PIERCED_EDGES, zs_find_pierced_edges, 256)                                              \
    X(INSPECT_CUBES, zs_inspect_cubes, 1024)                                                       \
    X(SAMPLE_STEP, zs_sample_step, 64)                                                             \
    X(REFINE_CELL, zs_refine_cell, 256)                                                            \
    X(SAMPLE_SUBCELL_POINT, zs_sample_subcell_point, 4096)                                         \
    X(PLACE_CONTOUR_VERTEX, zs_place_contour_vertex, 1024)                                         \
    X(READ_TANGENT, zs_read_tangent, 2048)                                                         \
    X(PLAN_COARSENING, zs_plan_coarsening, 8192)                                                   \
    X(FIT_CHOSEN, zs_fit_chosen, 128)                                                              \
    X(PROPOSE_REPAIR, zs_propose_repair, 128)                                                      \
    X(MEASURE_FAN, zs_measure_fan, 32)                                                             \
    X(FINISH_EDIT, zs_finish_edit, 128)                                                            \
    X(VERIFY_TRIANGLE, zs_verify_triangle, 256)                                                    \
    X(FLAG_BY_PROBES, zs_flag_by_probes, 256)                                                      \
    X(KEEP_PROBE, zs_keep_probe, 64)                                                               \
    X(PACK_NORMAL, zs_pack_normal, 1024)

#define ZS_REMESH_PASSES(X) ZS_LIGHT_PASSES(X) ZS_GEOMETRY_PASSES(X) ZS_FIELD_PASSES(X)

typedef enum zs_remesh_pass {
#define ZS_ROW(ID, function, step) ZS_REMESH_##ID,
    ZS_REMESH_PASSES(ZS_ROW)
#undef ZS_ROW
    ZS_REMESH_PASS_COUNT
} zs_remesh_pass;

#define ZS_FIRST_GEOMETRY_PASS ZS_REMESH_ACTIVATE_WANTED
#define ZS_FIRST_FIELD_PASS ZS_REMESH_FIND_PIERCED_EDGES

// The most lanes that can share an item. In other passes one lane does it all.
#define ZS_LANES_OF_PASS(pass)                                                                     \
    ((pass) == ZS_REMESH_MEASURE_FAN || (pass) == ZS_REMESH_FINISH_EDIT              ? 128         \
     : (pass) == ZS_REMESH_TEST_FAN                                                  ? 64          \
     : (pass) == ZS_REMESH_VERIFY_TRIANGLE || (pass) == ZS_REMESH_FIND_PIERCED_EDGES ? 32          \
                                                                                     : 1)

#endif

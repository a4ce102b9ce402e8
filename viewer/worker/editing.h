// What the window's tools ask of the worker, which holds the scene's editor, and what they get.
//
// A *question* only looks. A *change* makes every build show the scene as it would be after that
// change, and touches no file: the window writes the edit, once its result has had a mesh.
#ifndef VIEWER_WORKER_EDITING_H
#define VIEWER_WORKER_EDITING_H

#include "viewer/session/stroke.h"
#include "zeroset.h"

typedef enum question_kind {
    ASK_GRIP,    // Of this rank, at the spot.
    ASK_SHAPE,   // At the spot, with its handles.
    ASK_HANDLES, // Of the selected shape.
} question_kind;

typedef struct question {
    question_kind kind;
    zs_spot spot;
    uint32_t rank;
} question;

typedef enum change_kind {
    CHANGE_NONE,
    CHANGE_SAVE,
    CHANGE_PULL, // These three act at the spot,
    CHANGE_TYPE,
    CHANGE_ADD,
    CHANGE_HANDLE, // and the rest on the selected shape.
    CHANGE_DUPLICATE,
    CHANGE_MIRROR,
    CHANGE_COLOR,
    CHANGE_DELETE,
} change_kind;

typedef struct change {
    change_kind kind;
    uint64_t serial; // The same for all the steps of a drag.
    bool is_final;
    zs_spot spot;
    uint32_t rank;
    stroke drag;
    double precision;
    uint32_t choice; // The handle, the axis or the colour.
    double amount;   // Of a handle; or the value that was typed.
    zs_addition addition;
} change;

// Depths on the way to the worker, in rows from the bottom. On the way back it is smaller, and says
// how strongly to tint each point, from 0 to 1.
typedef struct tint {
    uint64_t serial;
    zs_grip grip; // Tints what its number moves; or the selected shape, if it was not found.
    double cell;
    zs_camera camera;
    int stride; // Pixels from one value to the next.
    int width;
    int height;
    float values[];
} tint;

// A grip that outlives its editor.
typedef struct named_grip {
    zs_grip held; // Without its `file`.
    char file[64];
} named_grip;

typedef struct answer {
    question_kind kind;
    named_grip grip;
    zs_tree_path path; // Owned.
    zs_handle handles[ZS_MOST_HANDLES];
    size_t handle_count;
    zs_error refusal;
    double asked_at;
} answer;

typedef struct draft {
    uint64_t serial;
    bool is_final;
    zs_edit *edit;   // Owned. Only a final change that worked has one.
    named_grip grip; // Of a pull, with its new value.
    zs_error refusal;
} draft;

typedef struct tool_results {
    bool has_answer, has_draft;
    answer answer;
    draft draft;
    tint *tint; // Owned.
} tool_results;

void tool_results_free(tool_results *self);

struct worker;

// Sets the selected shape: the one with this mark, unless that is 0, or else at this path. False
// when memory runs out.
bool worker_select(struct worker *self, const zs_tree_path *path, uint64_t mark);

void worker_ask(struct worker *self, const question *asked);

// Spends idle time on the runs that a hover would otherwise wait for.
void worker_prepare_pulls(struct worker *self);

// It holds for the builds that follow, until a final one is done or another replaces it.
void worker_change(struct worker *self, const change *wanted);

// Takes over the depths.
void worker_tint(struct worker *self, tint *depths);

#endif

#include "engine/script/call.h"
#include "engine/script/modules.h"

static const zs_call CALLS[] = {
    {
        .name = "fasteners.bolt",
        .run = zs_modules_call,
        .forms = {"size: string, options: Options"},
        .options =
            {
                {"length", "number", "Required: how far it reaches below z = 0."},
                {"head", "\"hex\"|\"socket\"|\"countersunk\"", "Hex by default."},
                {"clearance", "number", "Shrinks the thread by this much; 0 by default."},
                {"hand", "\"right\"|\"left\"", "Right by default."},
            },
        .help = "A bolt that points down. Its head stands on z = 0, or is sunk flush with it.",
        .example = "local fasteners = require \"fasteners\"\n"
                   "return fasteners.bolt(\"M8\", { length = 20, head = \"socket\" })",
    },
    {
        .name = "fasteners.nut",
        .run = zs_modules_call,
        .forms = {"size: string, options?: Options"},
        .options =
            {
                {"clearance", "number", "Widens the thread by this much; 0.2 by default."},
                {"hand", "\"right\"|\"left\"", "Right by default."},
            },
        .help = "A hexagon nut, centred on the origin. It fits a bolt at whole pitches below.",
        .example = "return require(\"fasteners\").nut(\"M8\")",
    },
    {
        .name = "fasteners.washer",
        .run = zs_modules_call,
        .forms = {"size: string"},
        .help = "A plain washer that stands on z = 0.",
        .example = "return require(\"fasteners\").washer(\"M8\")",
    },
    {
        .name = "fasteners.hole",
        .run = zs_modules_call,
        .forms = {"size: string, options: Options"},
        .options =
            {
                {"depth", "number", "Required: how far it reaches below z = 0."},
                {"head", "\"none\"|\"hex\"|\"nut\"|\"socket\"|\"countersunk\"",
                 "Adds a seat that sinks such a head, or a nut, below z = 0."},
                {"clearance", "number", "The gap on each side; 0.2 by default."},
            },
        .help = "The room for a bolt, to subtract from a part whose face is at z = 0.",
        .example = "local fasteners = require \"fasteners\"\n"
                   "local plate = box(20, 20, 6):align { z = \"max\" }\n"
                   "return plate - fasteners.hole(\"M5\", { depth = 10, head = \"countersunk\" })",
    },
};

const zs_chapter zs_fasteners_chapter = {
    .title = "Fasteners",
    .introduction = "From `require \"fasteners\"`, in M2, M2.5, M3, M4, M5, M6, M8, M10, M12, M16 "
                    "and M20. Sizes are the nominal ones of ISO 4017, 4032, 4762, 7089 and 10642; "
                    "check a close fit against the hardware that you have.",
    .module = "fasteners",
    ZS_CALLS(CALLS),
};

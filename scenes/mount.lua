-- A filleted bracket with countersunk holes, a threaded boss and a label, and the bolt that fits it.
---@type zeroset.fasteners
local fasteners = require "fasteners"
local wall = param("wall", 5, { min = 4, max = 7 })
local clearance = param("clearance", 0.2, { min = 0.05, max = 0.4 })

local foot = rect(60, 44, { round = 5 }):extrude(wall, { round = 1 }):align { z = "min" }
local back = box(60, wall, 36, { round = 1 }):align { y = "max", z = "min", to = foot }
local boss = cylinder(9, 15, { round = 1 }):align { z = "min" }:move(0, -5, 0)
local body = union { foot, back, boss, fillet = 3 }

local label = text(param("label", "zeroset M8"), { size = 5.5 }):extrude(1.2, { round = 0.2 })
  :rotate("x", 90):move(0, 0, 29):attach(back, "-y", { overlap = 0.4 })

local screw = fasteners.hole("M4", { depth = 2 * wall, head = "countersunk" })
local screws = screw:move(-21, -5, wall):array(2, { 42, 0, 0 })

-- Both threads have a crest at their own origin, so they mate at whole pitches apart.
local _, pitch = thread_size("M8")
local bore = thread("M8", { length = 15.2, clearance = clearance }):move(0, -5, 7.5)
local bolt = fasteners.bolt("M8", { length = 20 }):move(0, -5, 7.5 + 10 * pitch)

return {
  parts = {
    bracket = difference { body + label, screws, bore }:color("#3a7bd5"),
    bolt = bolt:color("#d0d4d8"),
  },
  cell = 0.12,
}

-- A planetary gear train. Drag `turn` to roll it.
---@type zeroset.gears
local gears = require "gears"
local turn = param("turn", 0.0, { min = 0, max = 360 })
local backlash = param("backlash", 0.4, { min = 0.1, max = 0.8 })

local module, sun_teeth, planet_teeth = 1.5, 18, 21
local ring_teeth = sun_teeth + 2 * planet_teeth
local orbit = module * (sun_teeth + planet_teeth) / 2

local function wheel(kind, teeth, helix, bore)
  return kind { module = module, teeth = teeth, width = 10, helix = helix, bore = bore, backlash = backlash }
end

-- With the ring held still, the planets' carrier follows the sun at this angle.
local carrier = turn * sun_teeth / (sun_teeth + ring_teeth)
local spin = -carrier * (ring_teeth / planet_teeth)
local planet = wheel(gears.spur, planet_teeth, -20, 8):rotate("z", spin):move(orbit, 0, 0)

return {
  parts = {
    sun = wheel(gears.spur, sun_teeth, 20, 6):rotate("z", turn):color("#e0a020"),
    planets = planet:rotate("z", carrier):polar_array(3):color("#3a7bd5"),
    ring = wheel(gears.ring, ring_teeth, -20):color("#90989f"),
  },
  cell = 0.15,
}

-- A ball of thin gyroid walls. Few bricks can be culled, so the time goes into writing triangles.
local PERIODS_PER_UNIT = 4
local HALF_WALL = 0.008

local frequency = 2 * math.pi * PERIODS_PER_UNIT
local steepest = frequency * math.sqrt(3)

local function wave(a, b)
  return math.sin(frequency * a) * math.cos(frequency * b)
end

local walls = implicit(function(x, y, z)
  return math.abs(wave(x, y) + wave(y, z) + wave(z, x)) / steepest - HALF_WALL
end)

return { intersection { walls, sphere(0.95) }, bounds = { { -1, -1, -1 }, { 1, 1, 1 } } }

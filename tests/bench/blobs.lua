-- Scattered balls in a single blend, which is fast only if each brick keeps just its near ones.
-- They shrink as they multiply, so the volume changes little. fields.py scatters the same balls.
local count = param("count", 4096, { min = 1, max = 1000000, step = 1 })

-- The Park-Miller generator, which is easy to repeat in another language.
local MULTIPLIER, MODULUS = 48271, (1 << 31) - 1
local drawn = 1
local function between(least, most)
  drawn = drawn * MULTIPLIER % MODULUS
  return least + (most - least) * drawn / MODULUS
end

local shrink = (256 / count) ^ (1 / 3)
local members = { blend = 0.03 * shrink }
for _ = 1, count do
  local radius = shrink * between(0.05, 0.12)
  local x, y, z = between(-0.8, 0.8), between(-0.8, 0.8), between(-0.8, 0.8)
  table.insert(members, sphere(radius):move(x, y, z))
end

return { union(members), bounds = { { -1, -1, -1 }, { 1, 1, 1 } } }

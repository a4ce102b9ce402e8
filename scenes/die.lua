-- A die: a cube cut by a ball, with a dent for each pip.
local size = param("size", 16, { min = 8, max = 40 })

local faces = {
  { axis = "x", turn = 0, pips = { { 0, 0 } } },
  { axis = "x", turn = 90, pips = { { -1, -1 }, { 1, 1 } } },
  { axis = "y", turn = 90, pips = { { -1, -1 }, { 0, 0 }, { 1, 1 } } },
  { axis = "y", turn = -90, pips = { { -1, -1 }, { -1, 1 }, { 1, -1 }, { 1, 1 } } },
  { axis = "x", turn = -90, pips = { { -1, -1 }, { -1, 1 }, { 0, 0 }, { 1, -1 }, { 1, 1 } } },
  { axis = "x", turn = 180, pips = { { -1, -1 }, { -1, 0 }, { -1, 1 }, { 1, -1 }, { 1, 0 }, { 1, 1 } } },
}

local dents = {}
for _, face in ipairs(faces) do
  for _, pip in ipairs(face.pips) do
    local dent = sphere(0.11):move(0.23 * pip[1], 0.23 * pip[2], 0.56)
    dents[#dents + 1] = dent:rotate(face.axis, face.turn)
  end
end

local blank = intersection { box(1), sphere(0.7), blend = 0.04 }
return difference { blank, union(dents), blend = 0.02 }:scale(size)

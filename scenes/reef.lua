-- The creature on a sea bed from a height map, beside a coral of metaballs.
local branches = param("branches", 5, { min = 1, max = 9, step = 1 })

local bed = heightmap("dunes.png", { size = 120, height = 10, base = 3 }):color("#d8c49a")

local balls = { blend = 3 }
for branch = 1, branches do
  local turn = 2 * math.pi * branch / branches
  for step = 0, 7 do
    local spread = 0.25 * step ^ 2 + math.random()
    balls[#balls + 1] = { spread * math.cos(turn), spread * math.sin(turn), 4 * step, 4 - 0.25 * step }
  end
end
local coral = metaballs(balls):move(32, 30, 8):color("#b05fc4")

return union { bed, coral, require("creature"):move(-14, -12, 13), blend = 2 }

-- An angle bracket with a gusset and four bolt holes.
local wall = param("wall", 4, { min = 2, max = 8 })
local width = param("width", 40, { min = 30, max = 80 })
local hole = param("hole", 5.5, { min = 3, max = 8 })

local foot = box(45, width, wall, { round = 0.8 }):move(22.5, 0, wall / 2)
local back = box(wall, width, 45, { round = 0.8 }):move(wall / 2, 0, 22.5)
local gusset = box(30, wall, 30):move(16, 0, 16) * half_space({ 1, 0, 1 }, 23)
local body = union { foot, back, gusset, fillet = 1.5 }

local holes = cylinder(hole / 2, 3 * wall):move(32, -width / 4, 0):array(2, { 0, width / 2, 0 })
return difference { body, holes, holes:mirror { 1, 0, -1 } }

-- A fluted, twisted vase from one formula.
local flutes = param("flutes", 9, { min = 3, max = 24, step = 1 })
local twist = param("twist", 1.2, { min = -3, max = 3 })
local wall = param("wall", 2, { min = 1, max = 5 })

local outline = implicit(function(x, y, z)
  local radius = 26 + 8 * math.sin(z / 18) + 2 * math.cos(flutes * math.atan(y, x))
  return math.sqrt(x * x + y * y) - radius
end)

local body = outline:twist(twist) * half_space("-z")
return body:shell(wall) * box(80, 80, 200)

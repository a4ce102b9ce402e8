-- A gyroid heat exchanger inside an imported housing. Its wall thickens toward the skin.
local period = param("period", 14, { min = 10, max = 20 })
local thin = param("wall", 0.8, { min = 0.6, max = 1.5 })
local skin = param("skin", 1.6, { min = 1, max = 3 })
local show = param("show", "cutaway", { choices = { "cutaway", "whole", "fluids" } })

local housing = import_mesh("housing.stl", { tolerance = 0.1 }) -- sampled once, then quick to read
local core = housing:offset(-skin)

local function wall(x, y, z)
  return math.mix(thin, skin, math.smoothstep(-8, -skin, housing:at(x, y, z)))
end

-- The hot fluid runs along Z, and the cold one crosses it along X.
local port = cylinder(6, 20):move(0, 0, 34)
local hot_ports = port + port:mirror("z")
local side_port = port:rotate("y", 90):move(-9, 0, 12)
local cold_ports = side_port + side_port:rotate("y", 180)

-- A fluid fills one channel and its own ports, and keeps a wall away from the other's.
local function fluid(channel, own, other)
  return gyroid(period, wall, { channel = channel }) * core - other:offset(skin) + own
end
local hot = fluid(1, hot_ports, cold_ports):color("#e0533d")
local cold = fluid(2, cold_ports, hot_ports):color("#3a7bd5")

local pipes = (hot_ports + cold_ports):offset(skin) * box(68, 68, 86)
local body = difference { union { housing, pipes, fillet = 2 }, hot, cold }

if show == "fluids" then return { parts = { hot = hot, cold = cold } } end
return show == "cutaway" and body * half_space("-y") or body

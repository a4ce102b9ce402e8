-- A random model over the whole vocabulary, about 20 mm across. `seed` picks one; a fuzzer steers
-- the first choices through `choices`, two hexadecimal digits each.
local fasteners, gears = require "fasteners", require "gears"
math.randomseed(param("seed", 0))
local choices = param("choices", ""):gmatch("%x%x")

local function between(low, high)
  local steered = choices()
  return low + (high - low) * (steered and tonumber(steered, 16) / 256 or math.random())
end

local function whole(low, high) return math.floor(between(low, high + 1)) end
local function pick(list) return list[whole(1, #list)] end
local function maybe(value) return between(0, 1) < 0.5 and value or nil end

-- Round numbers are common, because they make flush faces and samples on the surface.
local function number(low, high)
  local value = between(low, high)
  return maybe(true) and math.clamp(math.round(value), low, high) or value
end

local function size() return number(2, 10) end
local function point() return { number(-5, 5), number(-5, 5), number(-5, 5) } end
local function axis() return pick { "x", "y", "z", "-z", { 1, between(-2, 2), between(-2, 2) } } end
local function angle() return maybe(90 * whole(0, 3)) or between(-180, 180) end
local function color() return between(0, 1), between(0, 1), between(0, 1) end

local function seam(list)
  local kind = maybe(pick { "blend", "fillet", "chamfer" })
  if kind then list[kind] = number(0, 2) end
  return list
end

-- Each is from about -1 to 1.
local function wave()
  local k, seed = between(0.3, 1.5), whole(0, 99)
  return pick {
    function(x, y, z) return math.sin(k * x) * math.cos(k * y + z) end,
    function(x, y, z) return noise(x, y, z, { size = 3 / k, octaves = 1 + seed % 3, seed = seed }) end,
    function(x, y, z) return math.smoothstep(-3, 3, x) - math.clamp(y * z / 9, 0, 1) end,
    function(x, y, z) return select_if(x * y, math.tanh(z), math.mix(-1, 1, z % 2 / 2)) end,
    function(x, y, z) return math.atan(y, x) / 6 + math.atan(z) / 3 end,
    function(x, y, z) return (math.floor(x) - math.ceil(y) + math.round(z) + math.fmod(x, 2)) / 20 end,
    function(x, y) return math.asin(math.sin(x) / 2) * math.acos(math.cos(y) / 2) end,
    function(x, y, z) return math.exp(-x * x) - 1 / (1 + math.log(1 + y * y)) + math.tan(math.sin(z)) / 4 end,
  }
end

local function formula_solid()
  local radius, power = size(), between(1, 5)
  return implicit(pick {
    function(x, y, z) return x ^ 4 + y ^ 4 + z ^ 4 - radius ^ 4 end,
    function(x, y, z) return math.abs(x) ^ power + math.abs(y) ^ power + math.abs(z) ^ power - radius ^ power end,
    function(x, y, z) return math.abs(z) - math.sqrt(radius ^ 2 - x * x - y * y) end,
    function(x, y, z) return math.max(math.min(x * x + y * y, 9 * z * z) - 4, x * x + y * y + z * z - radius ^ 2) end,
  })
end

local sketch, solid

local function list_of(count, make)
  local list = {}
  for i = 1, count do list[i] = make() end
  return list
end

local function corner() return { number(-5, 5), number(-5, 5), control = maybe { number(-5, 5), 2 } } end

local function path()
  local points = { { -8, 0, 0 }, point(), { 8, 0, 0 }, upright = maybe(true) }
  return pick { points, spline(points), helix(number(4, 8), number(0, 6), between(0.3, 1)) }
end

local SKETCHES = {
  function() return polygon(list_of(whole(4, 9), corner)) end,
  function() return text(pick { "A", "8i", "g\n&" }, { size = size(), spacing = number(-2, 1) }) end,
  function()
    return import_svg("drawings/features.svg", { strokes = false, crop = false }):scale(0.4)
  end,
  function() return circle(size()) end,
  function() return rect(size(), size(), { round = maybe(between(0, 1)) }) end,
  function() return regular_polygon(whole(3, 9), size()) end,
  function() return implicit2d(function(x, y) return x ^ 2 + y ^ 4 - 20 end) end,
  function() return gears.outline { module = 1, teeth = whole(8, 16) } end,
}

local SKETCH_CHANGES = {
  function(s) return s:redistance() end,
  function(s) return s:move(number(-3, 3), number(-3, 3)) end,
  function(s) return s:rotate(angle()):scale(between(0.5, 1.5), between(0.5, 1.5)) end,
  function(s) return s:offset(number(-0.5, 1)) end,
  function(s) return s:shell(number(1, 2)) end,
  function(s, depth) return pick { union, intersection, difference }(seam { s, sketch(depth):move(2, 1) }) end,
}

local function lattice()
  local thin, ripple = between(1, 2), wave()
  local wall = maybe(thin) or function(x, y, z) return thin + ripple(x, y, z) / 2 end
  local endless = maybe(struts(number(5, 9), wall, { cell = pick { "cubic", "bcc", "octet" } }))
    or pick { gyroid, schwarz_p, diamond }(number(8, 14), wall, { channel = maybe(whole(1, 2)) })
  return endless * box(12)
end

local SOLIDS = {
  function() return hull(list_of(whole(5, 12), point)) end,
  function() return sweep(regular_polygon(whole(3, 6), number(1, 3)), path()) end,
  function() return import_mesh("meshes/wedge.stl", { tolerance = maybe(0.1) }):scale(3) end,
  function() return (sphere(size()) + box(size()):move(point())):redistance { tolerance = 0.4 } end,
  function()
    return metaballs(list_of(whole(1, 9), function() return { number(-6, 6), number(-6, 6), 0, number(1, 4) } end))
  end,
  function()
    local function row() return list_of(4, function() return number(0, 1) end) end
    return heightmap(list_of(3, row), { size = 12, height = size(), base = number(0, 2) })
  end,
  function() return sphere(size()) end,
  function() return ellipsoid(size(), size(), size()) end,
  function() return box(size(), size(), size(), { round = maybe(between(0, 1)) }) end,
  function() return cylinder(size(), size(), { round = maybe(between(0, 1)) }) end,
  function() return cone(size(), number(0, 5), size()) end,
  function() return torus(size(), number(1, 3)) end,
  function() return capsule(point(), point(), number(1, 3)) end,
  function() return import_vm("every_opcode.vm"):scale(size()) end,
  function()
    return sketch(1):extrude(size(), { round = maybe(0.5), draft = maybe(between(-20, 20)), twist = maybe(angle()) })
  end,
  function() return sketch(1):move(number(0, 6), 0):revolve() end,
  function() return loft(sketch(1), sketch(1), size()) end,
  function()
    local name = pick { "M6", "M10", "M12x3" }
    local options = { length = thread_size(name), clearance = maybe(0.3), hand = maybe("left") }
    return thread(name, options)
  end,
  function()
    local kind = pick { gears.spur, gears.ring, gears.rack }
    return kind { module = 1, teeth = whole(6, 14), width = size() }
  end,
  function()
    local head = pick { "hex", "socket", "countersunk" }
    return pick {
      fasteners.bolt("M6", { length = 8, head = head }),
      fasteners.hole("M6", { depth = 8, head = head }),
      fasteners.nut("M8"),
      fasteners.washer("M8"),
    }
  end,
  formula_solid,
  lattice,
}

local SOLID_CHANGES = {
  function(s) return s:move(point()) end,
  function(s) return s:rotate(axis(), angle()) end,
  function(s) return s:mirror(axis()):color(color()) end,
  function(s) return s:scale(between(0.5, 1.5), between(0.5, 1.5), between(-1.5, -0.5)) end,
  function(s) return s:offset(number(-0.5, 1)) end,
  function(s) return s:shell(number(1, 2)) end,
  function(s) return s:twist(between(-15, 15)) end,
  function(s) return s:bend(pick { -1, 1 } * between(12, 30)) end,
  function(s) return s:taper(between(0.5, 1.5), between(0.5, 1.5), size()) end,
  function(s) return s:displace(wave()) end,
  function(s) return s:array(whole(1, 3), point()) end,
  function(s) return s:scale(0.5):move(5, 0, 0):polar_array(whole(2, 9)) end,
  function(s) return s * half_space(axis(), number(0, 3)) + union {} end,
  function(s)
    local sway = wave()
    return implicit(function(x, y, z) return s:at(x + sway(x, y, z), y, z) end) * box(30)
  end,
  function(s, depth) return morph(s, solid(depth), maybe(between(0, 1)) or wave()) end,
  function(s)
    local other = box(size()):move(point()):center()
    local placed = other:align { x = pick { "min", "center", "max" } }:attach(other, "z")
    return s + placed:move(0, 0, -other:bounds().size.z / 2)
  end,
}

local function joined(s, depth)
  local list = { s }
  for i = 2, whole(2, 3) do list[i] = solid(depth):move(point()) end
  return pick { union, union, intersection, difference }(seam(list))
end

function sketch(depth)
  if depth == 0 or maybe(true) then return pick(SKETCHES)() end
  return pick(SKETCH_CHANGES)(sketch(depth - 1), depth - 1)
end

function solid(depth)
  if depth == 0 then return pick(SOLIDS)() end
  local change = between(0, 1) < 0.4 and joined or pick(SOLID_CHANGES)
  return change(solid(depth - 1), whole(0, depth - 1))
end

return solid(whole(0, 4))

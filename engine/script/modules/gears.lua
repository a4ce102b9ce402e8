-- Involute gears. The rows in vocabulary/gears.c document these functions and check their options.
local gears = {}

local ADDENDUM, DEDENDUM, ROOT_FILLET = 1, 1.25, 0.2 -- in modules

local function involute(angle)
  return math.tan(angle) - angle
end

local function pressure_angle(options)
  local degrees = options.pressure_angle or 20
  if degrees < 10 or degrees > 30 then
    error("gears: pressure_angle must be from 10 to 30 degrees, not " .. degrees, 0)
  end
  return math.rad(degrees)
end

local function pitch_radius(options)
  if options.teeth < 6 then
    error("gears: a gear needs at least 6 teeth, not " .. options.teeth, 0)
  end
  return options.module * options.teeth / 2
end

-- At the limit, each tooth has lost half of its thickness.
local function backlash(options)
  local play, most = options.backlash or 0, math.pi * options.module / 2
  if play > most then
    error(("gears: backlash must be at most %g, half the pitch, not %g"):format(most, play), 0)
  end
  return play
end

-- Endless teeth, each thinner than half a pitch by `thinning`. Involutes of one base circle are
-- parallel, so the angle between two of them gives their true distance.
local function flanks(options, thinning)
  local pressure, radius = pressure_angle(options), pitch_radius(options)
  local base = radius * math.cos(pressure)
  local spacing = 2 * math.pi / options.teeth
  local half_tooth = spacing / 4 - thinning / (2 * radius) + involute(pressure)
  return implicit2d(function(x, y)
    local roll = math.sqrt(math.max(x * x + y * y - base * base, 0)) / base
    local from_middle = math.abs((math.atan(y, x) + spacing / 2) % spacing - spacing / 2)
    return base * (from_middle - half_tooth + roll - math.atan(roll))
  end)
end

-- A helix angle shows as a twist of the whole wheel.
local function extruded(outline, options)
  local lean = options.helix
  if not lean then
    return outline:extrude(options.width)
  end
  if math.abs(lean) > 60 then
    error("gears: helix must be from -60 to 60 degrees, not " .. lean, 0)
  end
  local twist = math.deg(options.width * math.tan(math.rad(lean)) / pitch_radius(options))
  return outline:extrude(options.width, { twist = twist })
end

function gears.outline(options)
  local radius, module = pitch_radius(options), options.module
  local teeth = flanks(options, backlash(options) / 2)
  local body = union { teeth, circle(radius - DEDENDUM * module), fillet = ROOT_FILLET * module }
  return body * circle(radius + ADDENDUM * module)
end

function gears.spur(options)
  local outline = gears.outline(options)
  if options.bore then
    local root = 2 * (pitch_radius(options) - DEDENDUM * options.module)
    if options.bore >= root then
      error(("gears: bore must be under %g, the diameter at the teeth's roots"):format(root), 0)
    end
    outline = outline - circle(options.bore / 2)
  end
  return extruded(outline, options)
end

function gears.ring(options)
  local radius, module = pitch_radius(options), options.module
  local root = radius + DEDENDUM * module
  -- Inside the base circle there is no involute, so the teeth stop there.
  local tip = math.max(radius - ADDENDUM * module, radius * math.cos(pressure_angle(options)))
  local gaps = flanks(options, -backlash(options) / 2) * circle(root)
  return extruded(circle(root + (options.rim or 2 * module)) - gaps - circle(tip), options)
end

function gears.rack(options)
  local module, pressure = options.module, pressure_angle(options)
  local pitch = math.pi * module
  local half_tooth = (pitch - backlash(options)) / 4
  local teeth = implicit2d(function(x, y)
    local from_middle = math.abs(x % pitch - pitch / 2)
    local flank = (from_middle - half_tooth) * math.cos(pressure) + y * math.sin(pressure)
    return math.min(flank, y + DEDENDUM * module)
  end)
  local length = pitch * options.teeth
  local height = (ADDENDUM + DEDENDUM) * module + (options.rim or 2 * module)
  local blank = rect(length, height):move(length / 2, ADDENDUM * module - height / 2)
  return (teeth * blank):extrude(options.width)
end

return gears

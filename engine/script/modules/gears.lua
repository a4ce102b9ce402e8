-- Involute gears. The rows in vocabulary/gears.c document these functions and check their options.
local gears = {}

local FEWEST_TEETH = 6
local ADDENDUM, DEDENDUM, ROOT_FILLET = 1, 1.25, 0.2 -- in modules
local TRIM_STEP = 0.002 -- in modules; finer than a printer or a cutter holds

-- With fewer teeth between a ring and its mate, standard tips collide at 20 degrees, or nearly.
local LEAST_DIFFERENCE = 10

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
  if options.teeth < FEWEST_TEETH then
    error(("gears: a gear needs at least %d teeth, not %d"):format(FEWEST_TEETH, options.teeth), 0)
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

-- The angle at a circle's centre between the start of an involute and its point at `radius`.
local function unwound(base, radius)
  return involute(math.acos(base / radius))
end

-- The angle between the sides `a` and `b` of a triangle, or nil if there is no such triangle.
local function included_angle(a, b, opposite)
  local cosine = (a * a + b * b - opposite * opposite) / (2 * a * b)
  return math.abs(cosine) <= 1 and math.acos(cosine) or nil
end

-- The radius to which a ring's teeth may reach, in modules, and the pair's contact ratio.
local function trimmed_tip(teeth, mate, pressure)
  local base, mate_base = teeth / 2 * math.cos(pressure), mate / 2 * math.cos(pressure)
  local axles, mate_tip = (teeth - mate) / 2, mate / 2 + ADDENDUM

  -- Trochoid interference: as a tooth of the mate leaves its gap, its corner must still be in that
  -- gap when it passes `radius`. Angles count from where the two flanks meet at the pitch point.
  local function corner_clears(radius)
    local at_mate = included_angle(axles, mate_tip, radius)
    local at_ring = included_angle(axles, radius, mate_tip)
    if not (at_mate and at_ring) then
      return false
    end
    local mate_turn = math.pi - at_mate + unwound(mate_base, mate_tip) - involute(pressure)
    local flank = mate_turn * mate / teeth + involute(pressure) - unwound(base, radius)
    return flank >= at_ring - 1e-9 -- They are equal where the corner drives the flank.
  end

  -- Involute interference: the line of action ends on the mate's base circle, and beyond that
  -- point the ring's tips would dig into the mate's roots.
  local action_end = axles * math.sin(pressure)
  local least = math.max(teeth / 2 - ADDENDUM, math.sqrt(base ^ 2 + action_end ^ 2))
  local tip = teeth / 2 + ADDENDUM
  while tip > least and corner_clears(math.max(tip - TRIM_STEP, least)) do
    tip = math.max(tip - TRIM_STEP, least)
  end

  local contact = math.sqrt(mate_tip ^ 2 - mate_base ^ 2) + action_end - math.sqrt(tip ^ 2 - base ^ 2)
  return tip, math.max(contact, 0) / (math.pi * math.cos(pressure))
end

local function ring_tip(options)
  local teeth, mate, pressure = options.teeth, options.mate, pressure_angle(options)
  if not mate then
    -- Inside the base circle there is no involute, so the teeth stop there.
    return options.module * math.max(teeth / 2 - ADDENDUM, teeth / 2 * math.cos(pressure))
  end
  if mate < FEWEST_TEETH or mate >= teeth then
    error(("gears: mate must have at least %d teeth, and fewer than the ring's %d, not %d")
      :format(FEWEST_TEETH, teeth, mate), 0)
  end
  local tip, contact_ratio = trimmed_tip(teeth, mate, pressure)
  local is_close = teeth - mate < LEAST_DIFFERENCE
  if is_close or contact_ratio < 1 then
    warn(("gears: a ring of %d teeth and its mate of %d %s; trimmed to clear it, the ring has a "
      .. "contact ratio of %.2f, and needs over 1 to run smoothly"):format(teeth, mate,
      is_close and "differ by under " .. LEAST_DIFFERENCE or "mesh poorly", contact_ratio))
  end
  return options.module * tip
end

function gears.ring(options)
  local radius, module = pitch_radius(options), options.module
  local root, tip = radius + DEDENDUM * module, ring_tip(options)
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

-- A sea creature: bent and tapered arms, melted into a body that noise has roughened.
local arms = param("arms", 7, { min = 3, max = 12, step = 1 })
local curl = param("curl", 16, { min = 10, max = 60 })
local roughness = param("roughness", 0.8, { min = 0, max = 2 })

local body = morph(ellipsoid(14, 14, 9), sphere(13):move(0, 0, 6), 0.5)
  :displace(function(x, y, z) return roughness * noise(x, y, z, { size = 5, octaves = 2 }) end)
  :color("#d9534f")

-- Tapered along Z, laid along X, then curled upward.
local arm = capsule({ 0, 0, -18 }, { 0, 0, 18 }, 4):taper(1, 0.3, 36)
  :rotate("y", 90):move(18, 0, 0)
  :bend(curl):rotate("x", 90):move(12, 0, -4)
  :color("#f0c060")

local eye = sphere(2.5):move(4, -11, 8):color("#202838")
return union { body, arm:polar_array(arms), blend = 5 } + eye + eye:mirror("x")

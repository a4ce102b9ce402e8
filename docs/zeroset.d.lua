---@meta
-- zeroset's scene language, for the Lua language server.
-- Written from engine/script/vocabulary/ by the build target `manual`.

---@alias Vector number[]
---@alias Axis "x"|"y"|"z"|"-x"|"-y"|"-z"|Vector
---@alias Degrees number
---A number, or within a formula a value that depends on the point.
---@alias Field number
---@alias Formula fun(x: Field, y: Field, z: Field): Field
---@alias Point { x: number, y: number, z: number, [integer]: number }
---@alias Bounds { low: Point, high: Point, center: Point, size: Point }

---@class Shape
---@operator add(Shape): Shape
---@operator sub(Shape): Shape
---@operator mul(Shape): Shape
local Shape = {}

---Rounds to the nearest whole number, halves away from zero.
---@param value Field
---@return Field
function math.round(value) end

---A ball.
---@param radius number
---@return Shape
function sphere(radius) end

---A ball with three radii. It takes thin shells and fillets more evenly than a scaled sphere.
---@param x number
---@param y number
---@param z number
---@return Shape
---@overload fun(radii: Vector): Shape
function ellipsoid(x, y, z) end

---@class (exact) zeroset.box.Options
---@field round? number # The radius of the edges. The outer size stays the same.

---A box with these full side lengths, or a cube.
---@param x number
---@param y number
---@param z number
---@param options? zeroset.box.Options
---@return Shape
---@overload fun(size: number|Vector, options?: zeroset.box.Options): Shape
function box(x, y, z, options) end

---@class (exact) zeroset.cylinder.Options
---@field round? number # The radius of the two rims.

---A cylinder.
---@param radius number
---@param height number
---@param options? zeroset.cylinder.Options
---@return Shape
function cylinder(radius, height, options) end

---A cone. A radius of 0 gives it a point.
---@param bottom_radius number
---@param top_radius number
---@param height number
---@return Shape
function cone(bottom_radius, top_radius, height) end

---A tube of radius `minor` round a circle of radius `major`.
---@param major number
---@param minor number
---@return Shape
function torus(major, minor) end

---A rod with round ends: every point within `radius` of the line between two points.
---@param from Vector
---@param to Vector
---@param radius number
---@return Shape
function capsule(from, to, radius) end

---Every point that lies less than `offset` along the normal. It is endless, so cut other shapes with it.
---@param normal Axis
---@param offset? number
---@return Shape
function half_space(normal, offset) end

---A disc.
---@param radius number
---@return Shape
function circle(radius) end

---@class (exact) zeroset.rect.Options
---@field round? number # The radius of the corners.

---A rectangle with these full side lengths, or a square.
---@param x number
---@param y number
---@param options? zeroset.rect.Options
---@return Shape
---@overload fun(size: number|Vector, options?: zeroset.rect.Options): Shape
function rect(x, y, options) end

---A polygon whose corners lie on a circle, one of them on the X axis.
---@param sides integer
---@param radius number
---@return Shape
function regular_polygon(sides, radius) end

---@class (exact) zeroset.extrude.Options
---@field round? number # The radius of the top and bottom edges.
---@field draft? number # Degrees by which the walls lean in from the bottom up.
---@field twist? number # Degrees from bottom to top. The middle is not turned.

---Gives a 2D shape a height, centred on z = 0.
---@param height number
---@param options? zeroset.extrude.Options
---@return Shape
function Shape:extrude(height, options) end

---Spins a 2D shape round Z. Its X is the radius and its Y becomes Z; what lies at negative X is left out.
---@return Shape
function Shape:revolve() end

---One solid whose walls run straight from each 2D shape to the next. Given a height, it is centred on z = 0. A list gives `{ sketch, z }` for each section, from the bottom up. Islands are joined to islands, and holes to holes. A moved, turned or scaled copy is joined point to point, with the least twist that fits. Other shapes are joined corner to corner if they have as many, and otherwise where they face the same way. The walls are good to 1/5,000 of a section's size, but detail under 1/2,000 of it may be lost. Two sections cannot be matched if they differ in their numbers of islands or of holes, or if one is endless. Their fields are then blended, which needs them to overlap from above, and may close a thin wall. The same happens, with a warning, if straight walls would cross. Subtracting one loft from another avoids both.
---@param bottom Shape
---@param top Shape
---@param height number
---@return Shape
---@overload fun(sections: table[]): Shape
function loft(bottom, top, height) end

---@class (exact) zeroset.polygon.Options
---@field [integer] any
---@field holes? Vector[][] # Lists of points, whose areas are cut out.
---@field fill? "nonzero"|"evenodd" # Which areas are inside where a loop crosses itself. The default is nonzero.

---The area within a loop of points `{x, y}`, in either direction. A point may also say how the side that ends at it curves. `through = {x, y}` makes an arc by way of that point. `radius = r` makes the shorter arc, which turns left if `r` is positive. `control = {x, y}` makes a quadratic Bézier curve, and with `control2` a cubic one. On the first point, these shape the side that closes the loop.
---@param points zeroset.polygon.Options
---@return Shape
function polygon(points) end

---@class (exact) zeroset.import_svg.Options
---@field dpi? number # Pixels in an inch, for a page without units. The default is 96; Illustrator uses 72.
---@field strokes? boolean # False leaves out strokes and markers, so that filled shapes keep their nominal size.
---@field crop? boolean # False keeps what lies outside the page.

---All that an SVG file fills or strokes, in any colour, as one shape at its printed size. The page's lower left corner is at the origin. [Imports](imports.md#svg) lists what is read.
---@param path string
---@param options? zeroset.import_svg.Options
---@return Shape
function import_svg(path, options) end

---@class (exact) zeroset.text.Options
---@field size? number # The height of a capital. The default is 10.
---@field font? string # A family and style such as `"DejaVu Serif:bold"`, a face's full or PostScript name such as `"DejaVuSans-Bold"`, or the path of a TrueType, OpenType or WOFF file. The default is DejaVu Sans. A family or style that is not installed is replaced, with a warning.
---@field align? "center"|"left"|"right" # The part of each line that lies at x = 0. The default is its centre.
---@field baseline? boolean # Stands the first line on y = 0, instead of centring the lines' capitals on it.
---@field spacing? number # Millimetres added between letters, except those that join, as in Arabic.
---@field line_height? number # Millimetres from one baseline to the next. The default is the font's own.

---UTF-8 text as a 2D shape, with the font's kerning. `\n` starts a new line. Scripts and directions may be mixed, and come in reading order. Each line runs the way of its first letter; start it with `\u{200F}` to have it run from the right, or `\u{200E}` from the left. A character that the font lacks is left blank, with a warning. Text with nothing to draw is the empty shape.
---@param text string
---@param options? zeroset.text.Options
---@return Shape
function text(text, options) end

---Carries a 2D shape along a path, square to it, with mitred corners and flat ends. At the start the profile's Y points up and its X to the right of the way ahead; if the path starts along Z, they are X and Y. The profile is followed to within 1/2,000 of its size, and keeps its area where it has to twist. The sweep may run through itself.
---@param profile Shape
---@param path Vector[]
---@return Shape
function sweep(profile, path) end

---@class (exact) zeroset.spline.Options
---@field [integer] any
---@field closed? boolean # As for any path.
---@field upright? boolean # As for any path.

---A smooth path through the points.
---@param points zeroset.spline.Options
---@return Vector[]
function spline(points) end

---@class (exact) zeroset.helix.Options
---@field hand? "right"|"left" # The default is right.

---An upright path round Z that rises by `pitch` in each turn. It starts on the side of positive X, and is centred on z = 0.
---@param radius number
---@param pitch number
---@param turns number
---@param options? zeroset.helix.Options
---@return Vector[]
function helix(radius, pitch, turns, options) end

---The smallest convex solid that holds the points. If each is `{x, y}`, it is a 2D shape.
---@param points Vector[]
---@return Shape
function hull(points) end

---@class (exact) zeroset.metaballs.Options
---@field [integer] any
---@field blend? number # About how wide the seams are. The default is the mean radius.

---Balls `{x, y, z, radius}` whose densities add up, so that they swell toward each other and merge, whatever their order. A lone ball has its own radius.
---@param balls zeroset.metaballs.Options
---@return Shape
function metaballs(balls) end

---@class (exact) zeroset.heightmap.Options
---@field size? number|Vector # The size in X, or in X and Y. The default is 100 in X.
---@field height? number # How far white stands above black. The default is 10.
---@field base? number # The thickness under black. The default is 1.
---@field invert? boolean # Makes black high, as for a lithophane.

---A plate whose top follows the brightness of a PNG picture, or rows of numbers in which 0 is black and 1 is white. It is centred on Z and stands on z = 0, and the first row is at the greatest Y.
---@param path string
---@param options? zeroset.heightmap.Options
---@return Shape
---@overload fun(rows: number[][], options?: zeroset.heightmap.Options): Shape
function heightmap(path, options) end

---@class (exact) zeroset.import_mesh.Options
---@field tolerance? number # How far the field may be from the distance at the surface. 0 keeps the triangles themselves. The default is 1/1,000 of the mesh's size, but 0 up to 10,000 triangles, with a thickness, or if thin walls or grooves are found.
---@field thickness? number # Takes the faces as a surface, which may be open, and makes it this thick about its middle, with round rims.

---The solid within an STL, OBJ, PLY or 3MF file. Numbers are millimetres, unless a 3MF file names its unit. Bodies that touch or overlap are one. Holes are closed and flipped faces turned over, each with a warning. With a tolerance the distance is sampled once, and is then much quicker to read.
---@param path string
---@param options? zeroset.import_mesh.Options
---@return Shape
function import_mesh(path, options) end

---@class (exact) zeroset.redistance.Options
---@field tolerance? number # How far the field may be from the distance at the surface. The default is 1/1,000 of a solid's size, and 1/10,000 of a 2D shape's.

---The same shape with a true distance for its field, so that `:offset`, `:shell` and seams are right on it even if it is a formula, blended or stretched. The shape must be finite. It is sampled when the scene runs, which drops its colours and may lose what is thinner than four tolerances.
---@param options? zeroset.redistance.Options
---@return Shape
function Shape:redistance(options) end

---@class (exact) zeroset.union.Options
---@field [integer] any
---@field blend? number # Melts surfaces together where their fields differ by less.
---@field fillet? number # Rounds each seam with this radius.
---@field chamfer? number # Cuts a flat with legs of this length across each seam.

---What is in any of the shapes; also `a + b`. `union {}` is empty.
---@param shapes zeroset.union.Options
---@return Shape
---@overload fun(...: Shape): Shape
function union(shapes) end

---@class (exact) zeroset.intersection.Options
---@field [integer] any
---@field blend? number # Melts surfaces together where their fields differ by less.
---@field fillet? number # Rounds each seam with this radius.
---@field chamfer? number # Cuts a flat with legs of this length across each seam.

---What is in all of the shapes; also `a * b`.
---@param shapes zeroset.intersection.Options
---@return Shape
---@overload fun(...: Shape): Shape
function intersection(shapes) end

---@class (exact) zeroset.difference.Options
---@field [integer] any
---@field blend? number # Melts surfaces together where their fields differ by less.
---@field fillet? number # Rounds each seam with this radius.
---@field chamfer? number # Cuts a flat with legs of this length across each seam.

---The first shape without the others; also `a - b`.
---@param shapes zeroset.difference.Options
---@return Shape
---@overload fun(...: Shape): Shape
function difference(shapes) end

---Shifts the shape.
---@param x number
---@param y number
---@param z? number
---@return Shape
---@overload fun(self: Shape, offset: Vector): Shape
function Shape:move(x, y, z) end

---Turns the shape about an axis through the origin, counter-clockwise as seen from the axis' tip. A 2D shape needs no axis.
---@param axis Axis
---@param degrees number
---@return Shape
---@overload fun(self: Shape, degrees: number): Shape
function Shape:rotate(axis, degrees) end

---Reverses one direction, and makes no copy.
---@param axis Axis
---@return Shape
function Shape:mirror(axis) end

---Stretches the shape about the origin. After an uneven scale, offsets and fillets are stretched too.
---@param x number
---@param y number
---@param z? number
---@return Shape
---@overload fun(self: Shape, factor: number|Vector): Shape
function Shape:scale(x, y, z) end

---The union of copies at 0, `step`, twice `step` and so on. They may overlap.
---@param count integer
---@param step Vector
---@return Shape
function Shape:array(count, step) end

---The union of copies spaced evenly round Z.
---@param count integer
---@return Shape
function Shape:polar_array(count) end

---The box round the shape: a table of the vectors `low`, `high`, `center` and `size`, each with `x`, `y` and `z`. It also serves as a scene's `bounds`.
---@return Bounds
function Shape:bounds() end

---@class (exact) zeroset.align.Options
---@field x? "min"|"center"|"max" # The side that is lined up along X.
---@field y? "min"|"center"|"max" # The same along Y.
---@field z? "min"|"center"|"max" # The same along Z.
---@field to? Shape # Line up with the same sides of this shape, not with the origin.

---Moves the named sides of the shape's bounds to zero, or level with another's.
---@param options zeroset.align.Options
---@return Shape
function Shape:align(options) end

---Moves the middle of the shape's bounds to the origin.
---@return Shape
function Shape:center() end

---@class (exact) zeroset.attach.Options
---@field overlap? number # How far it sinks in. A negative one leaves a gap.

---Slides the shape along one axis until its bounds touch that side of the other's: `"z"` is on top, and `"-z"` is below.
---@param other Shape
---@param side Axis
---@param options? zeroset.attach.Options
---@return Shape
function Shape:attach(other, side, options) end

---Grows the shape by all that is within the distance of it, which rounds its outer edges, also those that a boolean made. A negative distance shrinks it, and rounds its inner edges. So in and then out rounds corners and drops what is thinner than twice the distance, and out and then in fills holes and gaps.
---@param distance number
---@return Shape
function Shape:offset(distance) end

---Hollows the shape inward, and keeps its outer surface. The cavity is the shape shrunk by the thickness, so solids that touch or overlap share one.
---@param thickness number
---@return Shape
function Shape:shell(thickness) end

---Twists a solid about Z, counter-clockwise going up.
---@param degrees_per_mm number
---@return Shape
function Shape:twist(degrees_per_mm) end

---Wraps the X axis round a circle about `{0, radius, 0}`, and keeps lengths along it. A negative radius bends the other way. What reaches past a whole turn, or past the centre, is lost.
---@param radius number
---@return Shape
function Shape:bend(radius) end

---Scales a solid's cross-section by `bottom` at `-height / 2` and below, by `top` at `height / 2` and above, and evenly between. A scale of 0 makes a point, and nothing is left beyond it.
---@param bottom number
---@param top number
---@param height number
---@return Shape
function Shape:taper(bottom, top, height) end

---Moves the surface outward by a formula's value, or inward where that is negative.
---@param rise Formula
---@return Shape
function Shape:displace(rise) end

---A shape between two others: `a` where `t` is 0, and `b` where it is 1. A formula's value is clamped to that range.
---@param a Shape
---@param b Shape
---@param t number|Formula
---@return Shape
function morph(a, b, t) end

---@class (exact) zeroset.gyroid.Options
---@field channel? integer # 1 or 2: the space on that side of the wall, as a solid.

---A wall on the gyroid surface, which parts space into two channels.
---@param period number
---@param wall number|Formula
---@param options? zeroset.gyroid.Options
---@return Shape
function gyroid(period, wall, options) end

---@class (exact) zeroset.schwarz_p.Options
---@field channel? integer # 1 or 2: the space on that side of the wall, as a solid.

---A wall on Schwarz's primitive surface.
---@param period number
---@param wall number|Formula
---@param options? zeroset.schwarz_p.Options
---@return Shape
function schwarz_p(period, wall, options) end

---@class (exact) zeroset.diamond.Options
---@field channel? integer # 1 or 2: the space on that side of the wall, as a solid.

---A wall on Schwarz's diamond surface.
---@param period number
---@param wall number|Formula
---@param options? zeroset.diamond.Options
---@return Shape
function diamond(period, wall, options) end

---@class (exact) zeroset.struts.Options
---@field cell? "cubic"|"bcc"|"octet" # Struts on a cube's edges (the default), its diagonals, or as an octet truss.

---A lattice of round struts, whose diameter is `wall`.
---@param period number
---@param wall number|Formula
---@param options? zeroset.struts.Options
---@return Shape
function struts(period, wall, options) end

---@class (exact) zeroset.thread.Options
---@field length number # Required.
---@field clearance? number # Grows every face of the thread by this much. 0.15 to 0.3 suits most printers.
---@field hand? "right"|"left" # Right by default.
---@field lead_in? boolean # On by default: the ends taper, or with a positive clearance they flare.

---A solid rod with the ISO metric profile: `"M8"` for the coarse pitch, or `"M8x1"`. Subtract one that has clearance to make a nut. A crest passes through the X axis, so two threads mate when they are whole pitches apart.
---@param size string
---@param options zeroset.thread.Options
---@return Shape
function thread(size, options) end

---The diameter and the pitch that a thread's name stands for.
---@param size string
---@return number diameter, number pitch
function thread_size(size) end

---Paints the whole shape in sRGB: `"#rrggbb"`, `"#rgb"`, or three numbers from 0 to 1.
---@param hex string
---@return Shape
---@overload fun(self: Shape, red: number, green: number, blue: number): Shape
function Shape:color(hex) end

---The solid where a formula is negative.
---@param formula Formula
---@return Shape
function implicit(formula) end

---The 2D shape where a formula is negative.
---@param formula fun(x: Field, y: Field): Field
---@return Shape
function implicit2d(formula) end

---The shape's field at a point. Given plain numbers, it returns a plain number.
---@param x Field
---@param y Field
---@param z? Field
---@return Field
function Shape:at(x, y, z) end

---`a` where the condition is negative or `true`, and `b` elsewhere. For `x < 3`, write `x - 3`.
---@param condition Field|boolean
---@param a Field
---@param b Field
---@return Field
function select_if(condition, a, b) end

---The value, kept between two limits.
---@param value Field
---@param low Field
---@param high Field
---@return Field
function math.clamp(value, low, high) end

---`a + (b - a) * t`.
---@param a Field
---@param b Field
---@param t Field
---@return Field
function math.mix(a, b, t) end

---Rises smoothly from 0 to 1 as the value goes from `from` to `to`.
---@param from Field
---@param to Field
---@param value Field
---@return Field
function math.smoothstep(from, to, value) end

---@class (exact) zeroset.noise.Options
---@field size? number # About how far apart the bumps are; 1 by default.
---@field octaves? integer # Layers, each half the size and height of the last.
---@field seed? number # Picks another pattern.

---Smooth noise from -1 to 1, the same on every run and machine.
---@param x Field
---@param y Field
---@param z Field
---@param options? zeroset.noise.Options
---@return Field
function noise(x, y, z, options) end

---The solid that a Fidget tape describes.
---@param path string
---@return Shape
function import_vm(path) end

---@class (exact) zeroset.param.Options
---@field min? number # The least value.
---@field max? number # The greatest value.
---@field step? number # The step of its slider.
---@field choices? string[] # The values that a string may take.

---A value that `--set NAME=VALUE` and the viewer's controls can change. It is a plain number, boolean or string, like its default.
---@param name string
---@param default number|boolean|string
---@param options? zeroset.param.Options
---@return any
function param(name, default, options) end

---@class zeroset.gears
local gears = {}

---@class (exact) zeroset.gears.spur.Options
---@field module number # Required: the pitch diameter for each tooth.
---@field teeth integer # Required.
---@field pressure_angle? number # In degrees; 20 by default.
---@field backlash? number # The play between two gears that both have it; 0 by default.
---@field width number # Required.
---@field bore? number # The diameter of a hole for the axle.
---@field helix? Degrees # The lean of the teeth. Its mate needs the opposite.

---A gear wheel, with a tooth on the X axis.
---@param options zeroset.gears.spur.Options
---@return Shape
function gears.spur(options) end

---@class (exact) zeroset.gears.outline.Options
---@field module number # Required: the pitch diameter for each tooth.
---@field teeth integer # Required.
---@field pressure_angle? number # In degrees; 20 by default.
---@field backlash? number # The play between two gears that both have it; 0 by default.

---The same as a 2D shape.
---@param options zeroset.gears.outline.Options
---@return Shape
function gears.outline(options) end

---@class (exact) zeroset.gears.ring.Options
---@field module number # Required: the pitch diameter for each tooth.
---@field teeth integer # Required.
---@field pressure_angle? number # In degrees; 20 by default.
---@field backlash? number # The play between two gears that both have it; 0 by default.
---@field width number # Required.
---@field rim? number # The wall behind the teeth; two modules by default.
---@field helix? Degrees # The lean of the teeth. Its mate needs the same.
---@field mate? integer # The teeth of the wheel that runs in it.

---A gear with its teeth inside, and a gap on the X axis. Full teeth cut into a wheel of under about 20 teeth, or of nearly the ring's size; with `mate` they are shortened just enough to clear it. That warns if the counts differ by under 10, or if the contact ratio is under 1. The mate's axle is `module * (teeth - mate) / 2` from the centre.
---@param options zeroset.gears.ring.Options
---@return Shape
function gears.ring(options) end

---@class (exact) zeroset.gears.rack.Options
---@field module number # Required: the pitch diameter for each tooth.
---@field teeth integer # Required.
---@field pressure_angle? number # In degrees; 20 by default.
---@field backlash? number # The play between two gears that both have it; 0 by default.
---@field width number # Required.
---@field rim? number # The bar behind the teeth; two modules by default.

---A straight gear. Its pitch line runs along X from a gap at the origin, and its teeth point along Y.
---@param options zeroset.gears.rack.Options
---@return Shape
function gears.rack(options) end

---@class zeroset.fasteners
local fasteners = {}

---@class (exact) zeroset.fasteners.bolt.Options
---@field length number # Required: how far it reaches below z = 0.
---@field head? "hex"|"socket"|"countersunk" # Hex by default.
---@field clearance? number # Shrinks the thread by this much; 0 by default.
---@field hand? "right"|"left" # Right by default.

---A bolt that points down. Its head stands on z = 0, or is sunk flush with it.
---@param size string
---@param options zeroset.fasteners.bolt.Options
---@return Shape
function fasteners.bolt(size, options) end

---@class (exact) zeroset.fasteners.nut.Options
---@field clearance? number # Widens the thread by this much; 0.2 by default.
---@field hand? "right"|"left" # Right by default.

---A hexagon nut, centred on the origin. It fits a bolt at whole pitches below.
---@param size string
---@param options? zeroset.fasteners.nut.Options
---@return Shape
function fasteners.nut(size, options) end

---A plain washer that stands on z = 0.
---@param size string
---@return Shape
function fasteners.washer(size) end

---@class (exact) zeroset.fasteners.hole.Options
---@field depth number # Required: how far it reaches below z = 0.
---@field head? "none"|"hex"|"nut"|"socket"|"countersunk" # Adds a seat that sinks such a head, or a nut, below z = 0.
---@field fit? "fine"|"medium"|"coarse" # Takes the hole's diameter from that series of ISO 273: 3.2, 3.4 or 3.6 for M3.
---@field clearance? number # The gap on each side of the head, and of the shank if there is no `fit`; 0.2 by default.

---The room for a bolt, to subtract from a part whose face is at z = 0.
---@param size string
---@param options zeroset.fasteners.hole.Options
---@return Shape
function fasteners.hole(size, options) end

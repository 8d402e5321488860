-- Builds the globals of scripts from what is safe of Lua's own and from what Java adds. Scripts share them, so all that they
-- can reach is frozen: an empty table stands in for each real one.
local added, protect, nested = ...

local error, next, type, tostring, select = error, next, type, tostring, select
local pairs, rawget, rawset, setmetatable = pairs, rawget, rawset, setmetatable
local loadstring, collectgarbage, unpack = loadstring, collectgarbage, unpack
local insert, concat, byte, gsub = table.insert, table.concat, string.byte, string.gsub

local READONLY = "Attempt to modify a readonly table"
local BYTECODE = 27
local MAX_INDEX = 2 ^ 30
-- Matching recurses in C for each of these characters, on a stack that cannot overflow safely.
local RECURSING, MAX_RECURSING = "[?*+%-()]", 1000

local contents = {}

local function refuse()
  error(READONLY, 2)
end

local function freeze(real, shown)
  local frozen = setmetatable({}, { __index = real, __newindex = refuse, __metatable = shown })
  contents[frozen] = real
  return frozen
end

local noMetatable = freeze({}, false)

local function strict(real)
  return setmetatable(real, {
    __index = function(_, name)
      error("Script attempted to access nonexistent global variable '" .. tostring(name) .. "'", 2)
    end,
  })
end

local function copy(from, to)
  for key, value in next, from do
    to[key] = value
  end
  return to
end

local function pick(from, names)
  local picked = {}
  for name in string.gmatch(names, "%S+") do
    picked[name] = rawget(from, name)
  end
  return picked
end



local function checkPattern(pattern)
  if type(pattern) == "string" and #pattern > MAX_RECURSING and select(2, gsub(pattern, RECURSING, "")) > MAX_RECURSING then
    error("pattern too complex")
  end
end

local find, match, gmatch = string.find, string.match, string.gmatch

function string.find(text, pattern, start, plain)
  checkPattern(not plain and pattern)
  return find(text, pattern, start, plain)
end

function string.match(text, pattern, start)
  checkPattern(pattern)
  return match(text, pattern, start)
end

function string.gmatch(text, pattern)
  checkPattern(pattern)
  return gmatch(text, pattern)
end

string.gfind = string.gmatch

function string.gsub(text, pattern, replacement, limit)
  checkPattern(pattern)
  if type(replacement) ~= "function" and type(replacement) ~= "table" then
    return gsub(text, pattern, replacement, limit)
  end
  return nested(gsub, text, pattern, replacement, limit)
end

-- These three write past a metatable. An error names a function by its variable, so each has its own wrapper.
function table.insert(target, ...)
  insert(contents[target] and error(READONLY, 0) or target, ...)
end

local function checkedRawset(target, ...)
  return rawset(contents[target] and error(READONLY, 0) or target, ...)
end

local function checkedSetmetatable(target, ...)
  return setmetatable(contents[target] and error(READONLY, 0) or target, ...)
end
copy(added.math, math)

local globals = pick(_G, "_VERSION assert error gcinfo getmetatable ipairs next rawequal select tonumber tostring type")
globals.rawset = checkedRawset
globals.setmetatable = checkedSetmetatable
globals.pcall = added.pcall

function globals.pairs(target)
  local real = contents[target]
  return pairs(real and copy(real, {}) or target)
end

-- Lua's own test of the count overflows.
function globals.unpack(list, first, last)
  if not (first or last) or type(list) ~= "table" then
    return unpack(list)
  end
  first, last = (first or 1) + 0, (last or #list) + 0
  if not (first > -MAX_INDEX and first < MAX_INDEX and last > -MAX_INDEX and last < MAX_INDEX) then
    error("too many results to unpack")
  end
  return unpack(list, first, last)
end

function globals.rawget(target, key)
  return rawget(contents[target] or target, key)
end

-- The handler runs once the stack has unwound, since nothing could interrupt it before.
function globals.xpcall(body, handler)
  local function finish(succeeded, ...)
    if succeeded then
      return true, ...
    end
    return false, (select(2, protect(handler, ...)))
  end
  return finish(protect(body))
end

function globals.loadstring(source, name)
  if type(source) == "string" and byte(source) == BYTECODE then
    return nil, "bytecode cannot be loaded"
  end
  return loadstring(source, name)
end

function globals.load(reader, name)
  local pieces = {}
  for piece in reader do
    if piece == "" then
      break
    end
    pieces[#pieces + 1] = piece
  end
  return globals.loadstring(concat(pieces), name or "=(load)")
end

function globals.collectgarbage(option, size)
  if option ~= nil and option ~= "collect" and option ~= "count" and option ~= "step" then
    error("a script cannot change the collector's settings", 2)
  end
  return collectgarbage(option, size)
end

local libraries = copy(pick(_G, "string table math coroutine"), pick(added, "redis cjson cmsgpack struct bit"))
libraries.os = pick(os, "clock")
for name, library in next, libraries do
  globals[name] = freeze(library, noMetatable)
end
globals.server = globals.redis
getmetatable("").__metatable = freeze({ __index = globals.string }, false)

-- While a library of functions loads, it can do nothing but register them.
local registrar = pick(added.redis, "log LOG_DEBUG LOG_VERBOSE LOG_NOTICE LOG_WARNING REDIS_VERSION REDIS_VERSION_NUM")
registrar.register_function = added.register_function
local whileLoading = { redis = freeze(strict(registrar), noMetatable) }
whileLoading.server = whileLoading.redis

local lookup = { __index = strict(globals), __newindex = refuse }
local environment = setmetatable({}, lookup)
contents[environment] = globals
globals._G = environment
lookup.__metatable = freeze({ __index = environment }, false)

return environment, globals, strict(whileLoading), lookup

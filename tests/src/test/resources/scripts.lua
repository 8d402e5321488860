-- One script a line. Each must get Redis's reply.
return +
error('boom')
error({err='MY custom'})
error({})
error({err=1})
error()
error(12)
error(redis.error_reply('x'))
error('boom', 0)
local a; return a.b
redis.call('set', 's', 'x') return redis.call('incr', 's')
return {pcall(redis.call, 'incr', 's')}
return {pcall(error, 'plain')}
return {pcall(function() error('placed') end)}
return {xpcall(function() redis.call('incr', 's') end, function(e) return e end)}
return {xpcall(function() return 1, 2 end, error)}
return {pcall(error, {err='a'})}
return redis.pcall('incr', 's')
return redis.call()
return {redis.error_reply('x'), redis.error_reply('-FOO bar\r\n'), redis.error_reply(), redis.status_reply(1), redis.status_reply('fine')}
return {err='x'}
return {1, {err='x y'}, {ok='a\nb'}, false, true, nil, 2}
return {3.99, -3.99, 2^53}
return {redis.sha1hex(1), redis.sha1hex({}), redis.sha1hex('\0\255')}
return redis.sha1hex()
return redis.setresp(4)
return redis.log(1)
return redis.log(9, 'a')
return redis.set_repl(9)
local r = {} for i, n in ipairs{1e15, 1e17, 1e18, 1e19, 1e21, 1e-7, 0.1 + 0.2, 1/0, -0.0, 1.5e300, 1700000000123.5} do r[i] = redis.call('echo', n) end return r
return {tostring(1700000000123.5), string.format('%.3f %d', 1/3, 2^40), table.getn{1, 2}, unpack{1, 2}}
redis.call('hset', 'h', 'f', 1) redis.call('zadd', 'z', 1.5, 'm') redis.call('sadd', 't', 'm') return {redis.call('hgetall', 'h'), redis.call('zscore', 'z', 'm'), redis.call('smembers', 't'), redis.call('get', 'none')}
redis.setresp(3) return {redis.call('hgetall', 'h'), redis.call('zscore', 'z', 'm'), redis.call('smembers', 't'), true, false, redis.call('get', 'none') == nil}
return {{map={a=1}}, {set={b=1}}, {double=1.5}, {verbatim_string={format='txt', string='x'}}}
return a
a = 1
rawset(_G, 'a', 1)
string.x = 1
getmetatable('').__index = 1
setmetatable(string, {})
return getfenv(0)
return {type(loadstring('return 1')), loadstring('return redis.call("ping")')(), rawget(_G, 'absent') == nil, ('a'):upper()}
return {loadstring(string.dump(function() end)) == nil}
local function f() return 1 + f() end return f()
local r = string.find('a', '(') return r
local r = table.insert(nil, 1) return r
local r = string.find(nil, 'a') return r
return {pcall(function() table.insert(nil, 1) end)}
return {string.gsub('abc', '%w', function(c) return c:upper() end)}
local r = string.gsub('abc', '%w', function(c) redis.call('incr', 's') end) return r
local co = coroutine.wrap(function() coroutine.yield(redis.call('ping')) return 2 end) return {co(), co()}
return {coroutine.resume(coroutine.create(function() redis.call('incr', 's') end))}
local r = unpack({}, 0, 2^31 - 1) return r
return {unpack({}, -2^31, 2^31 - 1)}
return cjson.encode{1, 2, {a=1.5}, 'a/b\n\1\127\200"', true, cjson.null, 1e20, 0.1, 2^53, 1e-5, -0.0, {}, {[1]=1, [3]=3}}
return cjson.encode{[1]=1, [30]=3}
return cjson.encode{[true]=1}
return cjson.encode(function() end)
return cjson.encode(0/0)
return {cjson.encode{[1.5]=1}, cjson.encode(nil), cjson.encode(cjson.decode('[]'))}
local a = {} a[1] = a return (pcall(cjson.encode, a))
return cjson.encode()
return {(pcall(cjson.decode, '{')), (pcall(cjson.decode, '[1,]')), (pcall(cjson.decode, '')), (pcall(cjson.decode, '1 2')), (pcall(cjson.decode, '"\\ud83d"')), (pcall(cjson.decode, "{'a':1}"))}
return cjson.decode('["\\ud83d\\ude00\\u00e9\200\n\\u0000", 1e2, true, null]')
return {tostring(cjson.null), type(cjson.null), cjson.decode('null') == cjson.null, tostring(cjson.decode('1e999'))}
return {cjson.encode_sparse_array()}
return {cjson.encode_number_precision(), cjson.encode_max_depth(), cjson.encode_invalid_numbers(), cjson.encode_keep_buffer()}
cjson.decode_array_with_array_mt(true) local r = cjson.encode(cjson.decode('{"a":[]}')) cjson.decode_array_with_array_mt(false) return r
return cmsgpack.pack(1, -1, 1.5, 0.1, 'a', {}, {1}, {a=1}, nil, true, 2^63, 1/0, function() end, 200, {[2]=1}, string.rep('x', 40), -2^40)
return cmsgpack.pack()
return cmsgpack.unpack('\146\1')
return cmsgpack.unpack('\193')
return cmsgpack.unpack('\219\127\255\255\255')
return {cmsgpack.unpack_one('\1\2', 5)}
return {{cmsgpack.unpack_one('\1\2')}, {cmsgpack.unpack_limit('\1\2', 0)}, {cmsgpack.unpack_one('\1\2', 1)}}
return struct.pack('>BhiIlLTfdc0sc2xi3', 1, -2, 3, 4, 5, 6, 7, 1.5, 2.5, 'ab', 'cd', 'efg', -1)
return {struct.pack('!4bi8bd', 1, 2, 3, 4), struct.size('!bdi2'), struct.size('c5x'), struct.pack('Li12', 2^63 + 2^11, -1)}
return struct.size('s')
return struct.pack('z', 1)
return struct.pack('i33', 1)
return struct.pack('!3b', 1)
return struct.pack('c3', 'a')
return struct.pack('i', 'x')
return struct.unpack('i', 'a')
return struct.unpack('s', 'a')
return struct.unpack('c0', 'a')
return struct.unpack('b', 'a', 0)
return {struct.unpack('Bc0s>h', '\2abc\0\255\254')}
return {struct.unpack('dLc0', struct.pack('dLc0', 1700000000123, 3, '\0\255\1'))}
return {bit.tohex(255), bit.tohex(255, -2), bit.tobit(2^32 + 1), bit.tobit(1.5), bit.tobit(2.5), bit.rol(1, 33), bit.bswap(1), bit.arshift(-8, 1), bit.rshift(-1, 1), bit.bnot(0), bit.band('3', 1)}
return bit.band()
return math.random(0)
return math.random(1, 2, 3)
math.randomseed(10) return {math.random(100), math.random(5, 100), tostring(math.random())}
KEYS[1] = 'x' return KEYS

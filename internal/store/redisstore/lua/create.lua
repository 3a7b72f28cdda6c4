-- Request: {p, a mark to start the log with}.
local replies = {}
for i, request in ipairs(cmsgpack.unpack(ARGV[1])) do
  call('SETNX', request[1] .. 'log', request[2])
  replies[i] = call('HSETNX', request[1] .. 'shard', 'size', '0')
end
return replies

-- Request: {p, 'AND' or 'OR', names of bitmaps}. Reply: the result's bytes.
-- The scratch key reaches neither replicas nor the disk.
redis.set_repl(redis.REPL_NONE)

-- With more than 16 sources, or a missing one, Redis 7 and Valkey go byte by byte.
local AT_ONCE = 10

return serve(function(p, request)
  local operation, scratch, keys = request[2], p .. 'scratch', {}
  for _, name in ipairs(request[3]) do
    if call('EXISTS', p .. name) == 1 then
      keys[#keys + 1] = p .. name
    elseif operation == 'AND' then
      return ''
    end
  end
  if #keys == 0 then return '' end
  call('BITOP', operation, scratch, unpack(keys, 1, math.min(#keys, AT_ONCE)))
  for from = AT_ONCE + 1, #keys, AT_ONCE do
    call('BITOP', operation, scratch, scratch, unpack(keys, from, math.min(#keys, from + AT_ONCE - 1)))
  end
  return call('GETDEL', scratch)
end)

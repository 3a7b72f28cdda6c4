-- Request: {p, queue, now, until, limit}; the limit is for the whole call. Reply: messages.
local claimed = 0
return serve(function(p, request)
  local _, queue, now, untilTime, limit = unpack(request)
  if claimed >= limit then return {} end
  local key = p .. 'queue:' .. queue
  local tickets = call('ZRANGEBYSCORE', key, '-inf', now, 'LIMIT', 0, limit - claimed)
  for _, ticket in ipairs(tickets) do call('ZADD', key, untilTime, ticket) end
  claimed = claimed + #tickets
  return messagesOf(p, tickets)
end)

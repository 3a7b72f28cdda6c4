-- Request: {p, board, count}. Reply: {floor, {ordinal, score, ...}}, best first.
return serve(function(p, request)
  local leaders = call('ZREVRANGE', p .. 'board:' .. request[2], 0, request[3] - 1, 'WITHSCORES')
  for i = 1, #leaders do leaders[i] = tonumber(leaders[i]) end
  return {tonumber(call('HGET', p .. 'shard', 'floor' .. request[2])) or 0, leaders}
end)
